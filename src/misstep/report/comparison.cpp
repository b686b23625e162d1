#include "misstep/report/comparison.hpp"

#include <fmt/core.h>

#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/report/colour.hpp"
#include "misstep/report/run_text.hpp"

namespace misstep {
namespace {

/// `FILE:LINE` of the edge that leaves `state` on the last input, preferring one that gives `output`.
std::string place(const Model& model, State state, const ForbiddenRun& violation, Output output,
                  const Alphabets& names) {
  const Input input =
      violation.inputs.empty() ? kNone : model.inputs.find(names.inputs[violation.inputs.back()]);
  std::uint32_t line = model.nodes[state].line;
  for (const Model::Edge& edge : model.edges) {
    if (edge.from != state || edge.input != input) continue;
    line = edge.line;
    if (model.has_outputs() && output != kNone && model.outputs[edge.output] == names.outputs[output]) break;
  }
  return fmt::format("{}:{}", printable(model.file), std::max<std::uint32_t>(line, 1));
}

std::string accepted_text(const ForbiddenRun& violation, const Alphabets& names, const Model& specification,
                          const Model& system) {
  return fmt::format(
      "  {} accepts, and {} does not:  {}\n", printable(system.file), printable(specification.file),
      violation.inputs.empty() ? "the empty word" : run_text(names.inputs.spell(violation.inputs)));
}

std::string answer_text(const ForbiddenRun& violation, const Alphabets& names, const Model& specification,
                        const Model& system) {
  std::string text;
  if (!violation.agreed.empty()) {
    const WordView before = WordView(violation.inputs).first(violation.agreed.size());
    text += fmt::format("  after  {}\n",
                        run_text(names.inputs.spell(before), names.outputs.spell(violation.agreed)));
  }
  text += violation.inputs.empty()
              ? "  before any input\n"
              : fmt::format("  input  {}\n", printable(names.inputs[violation.inputs.back()]));
  text += fmt::format(
      "  {}: state {} gives {}\n",
      place(specification, violation.specified.front(), violation, violation.allowed.front(), names),
      alternatives_text(specification.states.spell(violation.specified)),
      paint(Colour::kGreen, alternatives_text(names.outputs.spell(violation.allowed))));
  return text +
         fmt::format("  {}: state {} {}\n",
                     place(system, violation.state, violation, violation.observed, names),
                     printable(system.states[violation.state]),
                     paint(Colour::kRed, violation.observed == kNone
                                             ? "has no transition for it"
                                             : "gives " + printable(names.outputs[violation.observed])));
}

Json answer_json(const ForbiddenRun& violation, const Alphabets& names, const Model& specification,
                 const Model& system) {
  Json observed = names.outputs.spell(violation.agreed);
  observed.push_back(violation.observed == kNone ? Json() : Json(names.outputs[violation.observed]));
  return {{"observed", observed},
          {"allowed", names.outputs.spell(violation.allowed)},
          {"first_states", specification.states.spell(violation.specified)},
          {"second_state", system.states[violation.state]}};
}

}  // namespace

std::string alternatives_text(std::span<const std::string> names) {
  constexpr std::size_t kMost = 10;
  if (names.size() < 2 || names.size() > kMost) return list_some(names, kMost);
  return list_some(names.first(names.size() - 1), kMost) + " or " + printable(names.back());
}

std::string comparison_text(const Comparison& comparison, const Model& first, const Model& second) {
  const std::string a = printable(first.file);
  const std::string b = printable(second.file);
  const auto witness_text = comparison.languages ? accepted_text : answer_text;
  if (comparison.same())
    return fmt::format("{}: {} and {} are equivalent\n", paint(Colour::kGreen, "same"), a, b);
  if (comparison.excess) {
    return fmt::format("{}: {} does not conform to {}. A shortest witness has {}:\n",
                       paint(Colour::kRed, "different"), b, a,
                       counted(comparison.excess->inputs.size(), "input")) +
           witness_text(*comparison.excess, comparison.names, first, second);
  }
  return fmt::format("{}: {} does nothing that {} forbids, but they are not the same:\n",
                     paint(Colour::kGreen, "conforms"), b, a) +
         witness_text(*comparison.shortfall, comparison.names, second, first);
}

std::string comparison_json(const Comparison& comparison, const Model& first, const Model& second) {
  const auto witness = [&](const std::optional<ForbiddenRun>& violation) {
    return violation ? Json(comparison.names.inputs.spell(violation->inputs)) : Json();
  };
  Json result{{"same", comparison.same()},
              {"conforms", comparison.conforms()},
              {"witness", witness(comparison.excess)}};
  if (comparison.excess && !comparison.languages) {
    result.update(answer_json(*comparison.excess, comparison.names, first, second));
  }
  if (comparison.conforms()) result["converse_witness"] = witness(comparison.shortfall);
  return json_line(result);
}

}  // namespace misstep
