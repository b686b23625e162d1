#include "misstep/report/plans/claim_report.hpp"

#include <fmt/core.h>

#include <cstddef>
#include <cstdint>

#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"

namespace misstep {

std::string claim_sentence(const Claim& claim) {
  if (claim.kind == ClaimKind::kEveryArrow) {
    return fmt::format(
        "Every arrow that can be taken was taken ({}), and gave its output. A wrong target may have passed.",
        grouped(claim.arrows));
  }
  if (claim.kind == ClaimKind::kComplete) {
    return fmt::format(
        "No deterministic system of up to {} with a reliable reset that differs from the model on its "
        "defined "
        "inputs could have passed{}.",
        counted(claim.state_bound, "state"),
        claim.probed ? ", if the probe answers by the system's state alone, and would name the initial state "
                       "after a reset"
                     : "");
  }
  const std::uint64_t undecided = claim.mutants.undecided;
  return fmt::format(
      "No system that differs from the model in one arrow{} could have passed, as far as defined inputs can "
      "show{}.",
      claim.kind == ClaimKind::kExtraState ? ", even behind one extra state," : "",
      undecided == 0
          ? ""
          : ", except by " + counted(undecided, "fault") + " for which the search for a test was too large");
}

std::vector<std::string> claim_limits(const Claim& claim) {
  std::vector<std::string> limits;
  const MutantCounts& mutants = claim.mutants;
  if (claim.kind != ClaimKind::kComplete && mutants.on_undrawn_events > 0) {
    limits.push_back(
        fmt::format("For {} of these {}, that assumes that a wrong state ignores or refuses the events that "
                    "it does not draw.",
                    grouped(mutants.on_undrawn_events), counted(mutants.killed, "fault")));
  }
  if (claim.max_inputs > 0) {
    limits.push_back(
        fmt::format("This is the strongest claim found within {} (--max-inputs); --claim complete runs the "
                    "complete suite.",
                    counted(claim.max_inputs, "input")));
  }
  if (claim.untried_pairs > 0) {
    limits.push_back(
        fmt::format("Never tried: {} of a state and an event that it does not draw. To try {}, add --undrawn "
                    "ignored or --undrawn refused.",
                    counted(claim.untried_pairs, "pair"), claim.untried_pairs == 1 ? "it" : "them"));
  }
  return limits;
}

std::string claim_phrase(const Claim& claim) {
  std::string arrow = claim.mutants.undecided > 0 ? "finds most wrong arrows" : "finds any one wrong arrow";
  switch (claim.kind) {
    case ClaimKind::kEveryArrow:
      return "takes every arrow";
    case ClaimKind::kOneArrow:
      return arrow;
    case ClaimKind::kExtraState:
      return arrow + ", even behind one extra state";
    case ClaimKind::kComplete:
      break;
  }
  return "is complete for up to " + counted(claim.state_bound, "state");
}

Json claim_json(const Claim& claim) {
  Json json{{"claim_kind", kClaimNames[static_cast<std::size_t>(claim.kind)]},
            {"untried_pairs", claim.untried_pairs}};
  if (claim.kind == ClaimKind::kComplete) {
    json["state_bound"] = claim.state_bound;
  } else {
    json["arrows"] = claim.arrows;
  }
  if (const MutantCounts& mutants = claim.mutants; mutants.killed > 0) {
    json["faults"] = {{"found", mutants.killed},
                      {"on_undrawn_events", mutants.on_undrawn_events},
                      {"hidden", mutants.hidden},
                      {"undecided", mutants.undecided}};
  }
  if (claim.max_inputs > 0) json["max_inputs"] = claim.max_inputs;
  return json;
}

}  // namespace misstep
