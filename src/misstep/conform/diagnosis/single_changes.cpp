#include "misstep/conform/diagnosis/single_changes.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

namespace misstep {
namespace {

using Place = std::pair<RunTree::Node, State>;

const Mealy::Move& move_with(const Mealy& model, const Change& change, State state, Input input) {
  return state == change.state && input == change.input ? change.move : model.move(state, input);
}

// The nodes just after a run first takes the transition, or nothing if a run leaves the model before that.
std::optional<std::vector<RunTree::Node>> first_uses(const Mealy& model, State from, Input input,
                                                     const RunTree& seen) {
  std::vector<RunTree::Node> uses;
  std::vector<State> states(seen.size(), kNone);
  states[RunTree::kRoot] = model.initial();
  for (RunTree::Node node = 1; node < seen.size(); ++node) {
    const State state = states[seen.parent(node)];
    if (state == kNone) continue;
    const Mealy::Move& move = model.move(state, seen.input(node));
    if (state == from && seen.input(node) == input) {
      uses.push_back(node);
    } else if (move.output == seen.output(node)) {
      states[node] = move.to;
    } else {
      return std::nullopt;
    }
  }
  return uses;
}

enum class Fit { kPredicts, kLeavesOpen, kContradicts };

Fit fit(const Mealy& model, const Change& change, const std::vector<RunTree::Node>& uses,
        const RunTree& seen) {
  Fit result = Fit::kPredicts;
  std::vector<Place> pending;
  for (const RunTree::Node use : uses) {
    pending.emplace_back(use, change.state);
    while (!pending.empty()) {
      const auto [node, state] = pending.back();
      pending.pop_back();
      const Mealy::Move& move = move_with(model, change, state, seen.input(node));
      if (!move.defined()) {
        result = Fit::kLeavesOpen;
      } else if (move.output != seen.output(node)) {
        return Fit::kContradicts;
      } else {
        seen.for_each_child(node, [&](RunTree::Node child) { pending.emplace_back(child, move.to); });
      }
    }
  }
  return result;
}

}  // namespace

bool allows(const Mealy& model, const Change& change, const Run& run) {
  State state = model.initial();
  for (std::size_t at = 0; at < run.inputs.size(); ++at) {
    const Mealy::Move& move = move_with(model, change, state, run.inputs[at]);
    if (!move.defined()) break;
    if (move.output != run.outputs[at]) return false;
    state = move.to;
  }
  return true;
}

std::vector<Change> single_changes(const Mealy& model, const Run& failure, const RunTree& seen,
                                   const Budget& budget) {
  // A slip usually touches the output or the target but not both, and a forgotten move stays where it is.
  using Rank = std::tuple<Fit, bool, bool, bool>;
  std::vector<std::pair<Rank, Change>> ranked;
  std::set<std::pair<State, Input>> tried;
  State from = model.initial();
  for (std::size_t at = 0; at < failure.inputs.size(); from = model.move(from, failure.inputs[at++]).to) {
    const Input input = failure.inputs[at];
    if (!tried.emplace(from, input).second) continue;
    budget.check();
    const auto uses = first_uses(model, from, input, seen);
    const Mealy::Move& drawn = model.move(from, input);
    for (State to = 0; uses && to < model.state_count(); ++to) {
      const Change change{from, input, {failure.outputs[at], to}};
      if (!allows(model, change, failure)) continue;
      budget.check();
      const Fit how = fit(model, change, *uses, seen);
      const bool both = change.move.output != drawn.output && to != drawn.to;
      if (how != Fit::kContradicts) ranked.emplace_back(Rank{how, both, to != drawn.to, to != from}, change);
    }
  }
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  std::vector<Change> changes;
  changes.reserve(ranked.size());
  for (const auto& [rank, change] : ranked) changes.push_back(change);
  return changes;
}

}  // namespace misstep
