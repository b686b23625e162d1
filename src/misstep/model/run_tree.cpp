#include "misstep/model/run_tree.hpp"

#include <algorithm>

#include "misstep/base/error.hpp"

namespace misstep {

RunTree::Node RunTree::find(WordView word, Node from) const {
  for (std::size_t at = 0; at < word.size() && from != kNone; ++at) from = child(from, word[at]);
  return from;
}

Run RunTree::run_to(Node node) const {
  Run run;
  for (; node != kRoot; node = parent(node)) {
    run.inputs.push_back(input(node));
    run.outputs.push_back(output(node));
  }
  std::reverse(run.inputs.begin(), run.inputs.end());
  std::reverse(run.outputs.begin(), run.outputs.end());
  return run;
}

RunTree::Node RunTree::extend(Node node, Input input, Output output) {
  if (std::max(nodes_.size(), rows_.size() + input_count_) >= kRow - 1) {
    throw OutOfBudget("the observed runs no longer fit in memory");
  }
  const Node added = size();
  nodes_.push_back({node, input, output});
  Id& below = nodes_[node].below;
  if (below == kNone) return below = added;
  if (below < kRow) {
    const auto row = static_cast<Id>(rows_.size());
    rows_.resize(rows_.size() + input_count_, kNone);
    rows_[row + nodes_[below].input] = below;
    below = kRow + row;
  }
  return rows_[below - kRow + input] = added;
}

std::optional<Run> RunTree::add(WordView inputs, WordView outputs) {
  Node node = kRoot;
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    const Node next = child(node, inputs[at]);
    if (next != kNone && output(next) != outputs[at]) return run_to(next);
    node = next != kNone ? next : extend(node, inputs[at], outputs[at]);
  }
  return std::nullopt;
}

}  // namespace misstep
