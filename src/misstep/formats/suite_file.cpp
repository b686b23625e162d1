#include "misstep/formats/suite_file.hpp"

#include <fmt/core.h>

#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/runs.hpp"
#include "misstep/spec/variables.hpp"

namespace misstep {
namespace {

// Every way in which a model can follow one run, as a graph over (inputs read, configuration).
class Paths {
 public:
  Paths(const Stepper& stepper, const Run& run, const Location& where)
      : stepper_(stepper), run_(run), where_(where) {
    visit(0, stepper.start());
    for (Id node = 0; node < nodes_.size(); ++node) {
      follow(node, kNone);
      const std::size_t read = nodes_[node].read;
      if (read < run.inputs.size() && run.inputs[read] < stepper.model().inputs.size())
        follow(node, run.inputs[read]);
    }
  }

  // Marks the edges of the paths that read the whole run.
  void mark(std::vector<bool>& taken) {
    std::vector<Id> pending;
    for (Id node = 0; node < nodes_.size(); ++node) {
      if (nodes_[node].read == run_.inputs.size()) pending.push_back(node);
    }
    if (pending.empty()) throw InputError(where_, "the model cannot make this run");
    while (!pending.empty()) {
      const auto arrivals = std::exchange(nodes_[pending.back()].arrivals, {});
      pending.pop_back();
      for (const auto& [from, edge] : arrivals) {
        taken[edge] = true;
        pending.push_back(from);
      }
    }
  }

 private:
  static constexpr std::size_t kMostPerInput = 10'000;

  struct Node {
    std::size_t read;
    Configuration now;
    std::vector<std::pair<Id, Id>> arrivals;  // node and edge
  };

  Id visit(std::size_t read, const Configuration& now) {
    const Id node = keys_.add(fmt::format("{} {} {}", read, now.state, stepper_.spell(now)));
    if (node == nodes_.size()) nodes_.push_back({read, now});
    if (nodes_.size() > kMostPerInput * (read + 1))
      throw InputError(where_, "the model can follow this run in too many ways");
    return node;
  }

  void follow(Id node, Input input) {
    const std::size_t read = nodes_[node].read;
    for (const Id edge : stepper_.enabled(nodes_[node].now, input)) {
      const Output output = stepper_.model().edges[edge].output;
      if (output != kNone && !run_.outputs.empty() && output != run_.outputs[read]) continue;
      Configuration next = nodes_[node].now;
      stepper_.take(next, edge);
      const Id target = visit(input == kNone ? read : read + 1, next);
      nodes_[target].arrivals.emplace_back(node, edge);
    }
  }

  const Stepper& stepper_;
  const Run& run_;
  const Location& where_;
  Names keys_;
  std::vector<Node> nodes_;
};

}  // namespace

std::vector<bool> edges_taken(const std::string& path, const Model& model) {
  const Stepper stepper(model);
  Names inputs = model.inputs;
  Names outputs = model.outputs;
  std::vector<bool> taken(model.edges.size());
  read_runs(path, inputs, outputs, [&](const Run& run, std::size_t line) {
    Paths(stepper, run, {path, line}).mark(taken);
    return true;
  });
  return taken;
}

std::vector<Word> read_tests(const std::string& path, const Model& model) {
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
