#include "misstep/conform/evidence.hpp"

#include "misstep/conform/suite_run.hpp"

namespace misstep {

void Evidence::record(const Run& run) {
  const std::optional<Run> earlier = tree_.add(run.inputs, run.outputs);
  if (!earlier) return;
  const auto length = static_cast<std::ptrdiff_t>(earlier->inputs.size());
  throw TwoAnswers(*earlier, {earlier->inputs, {run.outputs.begin(), run.outputs.begin() + length}});
}

std::optional<Run> Evidence::differs(const Mealy& machine, WordView word) {
  RunTree::Node node = RunTree::kRoot;
  State state = machine.initial();
  for (const Input input : word) {
    node = tree_.child(node, input);
    if (node == kNone) return differs_again(machine, word);
    if (tree_.output(node) != machine.move(state, input).output) return tree_.run_to(node);
    state = machine.move(state, input).to;
  }
  return std::nullopt;
}

std::optional<Run> Evidence::differs_again(const Mealy& machine, WordView word) {
  std::optional<Run> failure = run_test(machine, word, driver_);
  if (failure) {
    record(*failure);
  } else if (!full() || tree_.find(word) != kNone) {
    record({{word.begin(), word.end()}, machine.run(word)});
  }
  return failure;
}

Run Evidence::ask(WordView word) {
  if (const RunTree::Node node = tree_.find(word); node != kNone) return tree_.run_to(node);
  Run run{{word.begin(), word.end()}, driver_.run(word)};
  record(run);
  return run;
}

}  // namespace misstep
