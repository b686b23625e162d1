#include "misstep/report/cases/discovery.hpp"

#include <fmt/core.h>

#include <cmath>

#include "misstep/base/text.hpp"
#include "misstep/formats/dot/writer.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/report/page.hpp"

namespace misstep {
namespace {

std::string_view case_noun(const Discovery& discovery) {
  return discovery.model().has_outputs() ? "run" : "case";
}

/// Rounded down, so that 100% means all.
std::string share_text(double share) { return fmt::format("{:g}%", std::floor(1000 * share + 1e-9) / 10); }

}  // namespace

ModelRemarks discovery_remarks(const Discovery& discovery) {
  return {fmt::format("A guess by misstep discover. It fits {} of {}.", grouped(discovery.cases.conforming),
                      counted(discovery.inquiry.log().cases.size(), case_noun(discovery))),
          discovery.counts};
}

std::string discovery_text(const Discovery& discovery, const std::string& file, const ExplanationView& view) {
  const Model& model = discovery.model();
  const std::size_t cases = discovery.inquiry.log().cases.size();
  const std::uint64_t fitting = discovery.cases.conforming;
  const std::string_view noun = case_noun(discovery);
  Page page;
  page.heading(Colour::kYellow, "GUESS",
               fmt::format("{} of {} and {}{}.", model.has_outputs() ? "A Mealy machine" : "An acceptor",
                           counted(model.states.size(), "state"), counted(model.edges.size(), "arrow"),
                           file.empty() ? "" : ", written to " + printable(file)));
  page.line(fmt::format("It fits {} of {} ({}).", grouped(fitting), counted(cases, noun),
                        share_text(static_cast<double>(fitting) / static_cast<double>(cases))));
  page.line(discovery.held_back_fit ? fmt::format("Of {}s that were held back, {} fitted.", noun,
                                                  share_text(*discovery.held_back_fit))
                                    : fmt::format("There are too few {}s to hold any back.", noun));
  page.line("A log shows only what happened, so the system may do more or less than this model.");
  if (fitting == cases) return page.text();
  return page.text() + "\n" + explanation_text(discovery.inquiry, {}, discovery.cases, view);
}

std::string discovery_json(const Discovery& discovery, bool with_model) {
  const Model& model = discovery.model();
  Json json{{"guess", true},
            {"kind", model.has_outputs() ? "mealy" : "acceptor"},
            {"states", model.states.size()},
            {"transitions", model.edges.size()},
            {"cases", discovery.inquiry.log().cases.size()},
            {"fitting", discovery.cases.conforming},
            {"held_back_fit", discovery.held_back_fit ? Json(*discovery.held_back_fit) : Json()}};
  if (with_model) json["model"] = write_dot(model, discovery_remarks(discovery));
  // The explanation is written as text, since a tree of a million cases would be slow.
  std::string text = json_text(json);
  text.pop_back();
  return fmt::format("{},\"explanation\":{}}}\n", text,
                     trim(explanation_json(discovery.inquiry, discovery.cases)));
}

}  // namespace misstep
