#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "misstep/base/error.hpp"
#include "misstep/fault/claim.hpp"
#include "misstep/suite/checking_sequence.hpp"

namespace misstep {

/// A transition, by names.
struct NamedTransition {
  Location where;
  std::string from;
  std::string input;
  std::string to;
};

/// Tests that the user chose.
struct GivenTests {};

/// The tests of a cover.
struct Coverage {
  std::string goals;  ///< `goals_text`
  std::uint64_t covered = 0;
  std::uint64_t gaps = 0;
  std::uint64_t tests = 0;
  bool had_choice = false;
  std::optional<NamedTransition> missed;  ///< the system could not be led over it
};

/// The checks of a model with choices, each made several times.
struct RepeatedChecks {
  std::uint64_t repeats = 0;
  Id extra_states = 0;
  bool reduced = false;  ///< the extra states that were asked for take too many checks
  double min_chance = 0;
  double confidence = 0;
  std::vector<std::string> rare;        ///< states that were reached too seldom for all their checks
  std::vector<std::string> unreached;   ///< states that the system never chose
  std::vector<std::string> never_sent;  ///< "push in paid": the system may have been where that is open
};

/// Random runs, for a model whose choices leave too many sets of states to check each.
struct RandomRuns {
  std::uint64_t transitions = 0;
  std::uint64_t seen = 0;  ///< those that fit some step of the system
};

/// The kind of tests that were run, with the facts that say what passing them shows.
using Grounds = std::variant<GivenTests, Claim, Coverage, CheckingGuarantee, RepeatedChecks, RandomRuns>;

/// The most states of a system for which passing is a proof, if it is one.
[[nodiscard]] inline std::optional<Id> proved_state_bound(const Grounds& grounds) {
  if (const auto* claim = std::get_if<Claim>(&grounds); claim && claim->kind == ClaimKind::kComplete)
    return claim->state_bound;
  if (const auto* sequence = std::get_if<CheckingGuarantee>(&grounds); sequence && sequence->error == 0)
    return sequence->state_bound;
  return std::nullopt;
}

}  // namespace misstep
