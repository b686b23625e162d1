#include "misstep/report/plans/verification.hpp"

#include <fmt/core.h>

#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/dot/writer.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/report/run_text.hpp"

namespace misstep {
namespace {

using Verified = Verification::Verdict;

constexpr std::size_t kMostDepartures = 12;

// The transitions of the impostor that are not the model's, one a line.
std::string departures(const PlainModel& model, const Model& wrong, const Impostor& impostor) {
  const Mealy machine = to_mealy(model);
  std::string text;
  std::size_t count = 0;
  for (const Model::Edge& edge : wrong.edges) {
    const Mealy::Move& move = machine.move(impostor.imitates[edge.from], edge.input);
    if (!move.defined() || (move.output == edge.output && model.states[move.to] == wrong.states[edge.to]))
      continue;
    if (++count > kMostDepartures) continue;
    text += printable(fmt::format("  {}: {} / {} -> {}  (the model: {} -> {})", wrong.states[edge.from],
                                  model.inputs[edge.input], wrong.outputs[edge.output], wrong.states[edge.to],
                                  model.outputs[move.output], model.states[move.to])) +
            '\n';
  }
  if (count > kMostDepartures) text += fmt::format("  and {} more\n", count - kMostDepartures);
  return text;
}

}  // namespace

Model impostor_model(const PlainModel& model, const Impostor& impostor) {
  const auto add_new = [](Names& names, std::string name) {
    while (names.find(name) != kNone) name += '\'';
    names.add(name);
  };
  Names states;
  for (const State state : impostor.imitates) add_new(states, model.states[state]);
  Names outputs = model.outputs;
  if (impostor.machine.output_count() > outputs.size()) add_new(outputs, "other");
  return to_model(impostor.machine, model.inputs, std::move(outputs), std::move(states));
}

std::string verification_text(const PlainModel& model, const Verification& result) {
  const std::string bound = counted(result.state_bound, "state");
  if (result.verdict == Verified::kComplete) {
    return fmt::format(
        "complete: every deterministic system of at most {} that differs from the model fails these tests\n",
        bound);
  }
  if (result.verdict == Verified::kInconclusive) {
    return fmt::format("inconclusive: {}, with neither a proof nor a wrong system of at most {}\n",
                       result.reason, bound);
  }
  const Impostor& impostor = result.impostor;
  const Model wrong = impostor_model(model, impostor);
  const std::vector<std::string> inputs = model.inputs.spell(impostor.witness);
  return fmt::format(
      "incomplete: a wrong system of {} passes these tests. It departs from the model in\n{}A test that it "
      "fails:\n  the model   {}\n  the system  {}\n",
      counted(wrong.states.size(), "state"), departures(model, wrong, impostor),
      run_text(inputs, model.outputs.spell(to_mealy(model).run(impostor.witness))),
      run_text(inputs, wrong.outputs.spell(impostor.machine.run(impostor.witness))));
}

std::string verification_json(const PlainModel& model, const Verification& result) {
  Json json{{"verdict", "complete"}, {"state_bound", result.state_bound}};
  if (result.verdict == Verified::kInconclusive) {
    json["verdict"] = "inconclusive";
    json["reason"] = result.reason;
  } else if (result.verdict == Verified::kIncomplete) {
    const Impostor& impostor = result.impostor;
    const Model wrong = impostor_model(model, impostor);
    json["verdict"] = "incomplete";
    json["witness"] = {{"inputs", model.inputs.spell(impostor.witness)},
                       {"expected", model.outputs.spell(to_mealy(model).run(impostor.witness))},
                       {"observed", wrong.outputs.spell(impostor.machine.run(impostor.witness))}};
    json["impostor"] = write_dot(wrong);
  }
  return json_line(json);
}

}  // namespace misstep
