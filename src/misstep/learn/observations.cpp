#include "misstep/learn/observations.hpp"

#include <algorithm>

namespace misstep {
namespace {

/// Tests that pass are kept, as evidence against later hypotheses, until the tree has this many nodes.
constexpr Id kRoomForTests = 200'000;

}  // namespace

Observations::Reach Observations::follow(Node from, WordView suffix, WordView expected, bool keep) {
  std::size_t at = 0;
  for (; at < suffix.size(); ++at) {
    const Node next = tree_.child(from, suffix[at]);
    if (next == kNone) break;
    if (at < expected.size() && tree_.output(next) != expected[at]) return {next, at + 1, true};
    from = next;
  }
  if (at == suffix.size()) return {from, at, false};
  if (tree_.bytes() > budget().memory() / 2) throw OutOfBudget("the observed runs no longer fit in memory");

  inputs_.clear();
  outputs_.clear();
  for (Node node = from; node != RunTree::kRoot; node = tree_.parent(node)) {
    inputs_.push_back(tree_.input(node));
    outputs_.push_back(tree_.output(node));
  }
  std::reverse(inputs_.begin(), inputs_.end());
  std::reverse(outputs_.begin(), outputs_.end());
  const std::size_t known = inputs_.size();
  inputs_.insert(inputs_.end(), suffix.begin() + at, suffix.end());
  if (at < expected.size()) outputs_.insert(outputs_.end(), expected.begin() + at, expected.end());

  const Word& answer = teacher_.ask(inputs_, outputs_);
  const std::size_t same = agreement(answer, outputs_);
  if (same < known) throw Contradiction(inputs_, outputs_, answer);
  const bool surprised = same < outputs_.size();
  for (std::size_t step = known; step < answer.size() && (keep || surprised); ++step) {
    from = tree_.extend(from, inputs_[step], answer[step]);
  }
  return {from, at + answer.size() - known, surprised};
}

Observations::Node Observations::ask(Node from, WordView suffix, WordView expected) {
  return follow(from, suffix, expected, true).node;
}

std::optional<std::size_t> Observations::test(Node from, const Mealy& hypothesis, State state,
                                              WordView suffix) {
  predicted_.clear();
  for (const Input input : suffix) {
    const Mealy::Move& move = hypothesis.move(state, input);
    predicted_.push_back(move.output);
    state = move.to;
  }
  const Reach reach =
      follow(from, suffix, predicted_, from != RunTree::kRoot || tree_.size() < kRoomForTests);
  return reach.surprised ? std::optional(reach.length) : std::nullopt;
}

Run Observations::confirm(WordView word) {
  Run run = tree_.run_to(tree_.find(word));
  teacher_.retry(run);
  return run;
}

std::optional<Word> Observations::conflict(const Mealy& hypothesis) const {
  std::vector<State> state{hypothesis.initial()};
  state.reserve(tree_.size());
  for (Node node = 1; node < tree_.size(); ++node) {
    const Mealy::Move& move = hypothesis.move(state[tree_.parent(node)], tree_.input(node));
    if (move.output != tree_.output(node)) return tree_.run_to(node).inputs;
    state.push_back(move.to);
  }
  return std::nullopt;
}

}  // namespace misstep
