#include "misstep/formats/suite_file.hpp"

#include <fmt/core.h>

#include "misstep/base/text.hpp"
#include "misstep/formats/runs.hpp"
#include "misstep/spec/run_paths.hpp"

namespace misstep {

std::vector<bool> edges_taken(const std::string& path, const Model& model) {
  const Stepper stepper(model);
  Names inputs = model.inputs;
  Names outputs = model.outputs;
  std::vector<bool> taken(model.edges.size());
  read_runs(path, inputs, outputs, [&](const Run& run, std::size_t line) {
    const RunPaths paths(stepper, run, {path, line});
    if (paths.reach() < run.inputs.size()) throw InputError({path, line}, "the model cannot make this run");
    paths.mark(taken);
    return true;
  });
  return taken;
}

std::vector<Word> read_tests(const std::string& path, const PlainModel& model) {
  const Mealy machine = to_mealy(model);
  Names inputs = model.inputs;
  Names outputs = model.outputs;
  std::vector<Word> tests;
  read_runs(path, inputs, outputs, [&](const Run& run, std::size_t line) {
    State state = machine.initial();
    for (std::size_t at = 0; at < run.inputs.size(); ++at) {
      const Input input = run.inputs[at];
      const auto fail = [&](const std::string& cause) {
        throw InputError({path, line},
                         fmt::format("input {} is {}, {}", at + 1, excerpt(inputs[input]), cause));
      };
      if (input >= machine.input_count()) fail("but the model's inputs are " + list_some(model.inputs.all()));
      const Mealy::Move& move = machine.move(state, input);
      if (!move.defined()) fail("which the model leaves open in state " + excerpt(model.states[state]));
      if (!run.outputs.empty() && run.outputs[at] != move.output) {
        fail(fmt::format("for which this test expects {} and the model {}", excerpt(outputs[run.outputs[at]]),
                         excerpt(outputs[move.output])));
      }
      state = move.to;
    }
    if (!run.inputs.empty()) tests.push_back(run.inputs);
    return true;
  });
  if (tests.empty())
    throw InputError({path}, "the file holds no test with an input, so nothing could be observed");
  return tests;
}

}  // namespace misstep
