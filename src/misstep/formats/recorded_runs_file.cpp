#include "misstep/formats/recorded_runs_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/text.hpp"
#include "misstep/formats/runs.hpp"

namespace misstep {

RecordedRuns read_recorded_runs(const std::string& path, const Model& model) {
  RecordedRuns recorded{path, model.inputs, model.outputs};
  std::size_t steps = 0;
  bool shares_input = model.inputs.empty();
  read_runs(path, recorded.inputs, recorded.outputs, [&](const Run& run, std::size_t line) {
    if (run.outputs.size() != run.inputs.size()) {
      throw InputError({path, line}, "this run has no \"outputs\"; a repair needs what the system answered");
    }
    steps += run.inputs.size() + 1;
    if (steps > kMaxRecordedSteps) {
      throw InputError({path, line},
                       fmt::format("the runs have more than {} steps", grouped(kMaxRecordedSteps)));
    }
    shares_input = shares_input ||
                   std::ranges::any_of(run.inputs, [&](Input input) { return input < model.inputs.size(); });
    recorded.runs.push_back(run);
    recorded.lines.push_back(line);
    return true;
  });
  if (steps == recorded.runs.size()) {
    throw InputError(
        {path}, R"(there is no run here; write one a line, such as {"inputs": ["a"], "outputs": ["x"]})");
  }
  if (!shares_input) {
    throw InputError({path, recorded.lines[0]},
                     fmt::format("the runs share no input with the model, whose inputs are {}",
                                 list_some(model.inputs.all())));
  }
  return recorded;
}

}  // namespace misstep
