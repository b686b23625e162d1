#include "misstep/identify/preset.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "misstep/identify/adaptive.hpp"
#include "misstep/identify/homing.hpp"
#include "misstep/identify/splitting_tree.hpp"

namespace misstep {
namespace {

Word all_states(const Mealy& machine) {
  Word states(machine.state_count());
  std::iota(states.begin(), states.end(), 0);
  return states;
}

ExperimentGraph doubt_graph(const Doubts& doubts, Id input_count) {
  return {input_count, Doubts::among,
          [&doubts](WordView doubt, Input input) { return doubts.after(doubt, input); }, Doubts::pairs};
}

/// A node is where the states are that have answered like the one sought, sorted, and last where that one is.
std::optional<Word> rivals_after(const Mealy& machine, WordView node, Input input) {
  const Mealy::Move& own = machine.move(node.back(), input);
  if (!own.defined()) return std::nullopt;
  Word next;
  for (const State rival : node.first(node.size() - 1)) {
    const Mealy::Move& move = machine.move(rival, input);
    if (!move.defined() || move == own) return std::nullopt;
    if (move.output == own.output) next.push_back(move.to);
  }
  std::sort(next.begin(), next.end());
  next.erase(std::unique(next.begin(), next.end()), next.end());
  next.push_back(own.to);
  return next;
}

ExperimentGraph rival_graph(const Mealy& machine, State state) {
  const auto start = [state](WordView rivals) {
    Word node(rivals.begin(), rivals.end());
    node.push_back(state);
    return node;
  };
  return {machine.input_count(), start,
          [&machine](WordView node, Input input) { return rivals_after(machine, node, input); },
          [](WordView node) { return node.size() - 1; }};
}

/// What is known without a search: a state with an equivalent has no word, and one with its own leaf has.
std::vector<Experiment> evident_sequences(const Mealy& machine, WordView states, const Budget& budget) {
  const std::vector<State> equivalent = equivalent_partners(machine, budget);
  const AdaptiveSequence tree = adaptive_sequence(machine, budget);
  std::vector<Id> sharing(tree.nodes.size());
  for (const Id leaf : tree.leaf) ++sharing[leaf];
  std::vector<Experiment> known(states.size());
  for (std::size_t at = 0; at < states.size(); ++at) {
    budget.check();
    const State state = states[at];
    if (equivalent[state] != kNone) known[at] = {.exists = false, .confused = {equivalent[state]}};
    if (sharing[tree.leaf[state]] == 1) known[at] = {.exists = true, .sequence = tree.word(state)};
  }
  return known;
}

}  // namespace

std::vector<State> equivalent_partners(const Mealy& machine, const Budget& budget) {
  const SplittingTree tree(machine, budget);
  std::vector<State> first(tree.class_count(), kNone);
  std::vector<State> partners(machine.state_count(), kNone);
  for (State state = 0; state < machine.state_count(); ++state) {
    State& earlier = first[tree.class_of(state)];
    if (earlier == kNone) {
      earlier = state;
      continue;
    }
    partners[state] = earlier;
    if (partners[earlier] == kNone) partners[earlier] = state;
  }
  return partners;
}

Experiment preset_experiment(const Mealy& machine, Aim aim, std::uint64_t max_work, const Budget& budget) {
  if (aim == Aim::kDistinguish) {
    AdaptiveSequence tree = adaptive_sequence(machine, budget);
    if (!tree.distinguishes()) return {.exists = false, .confused = std::move(tree.confused)};
  }
  GreedySequence greedy = greedy_sequence(machine, aim, budget);
  if (!greedy.confused.empty()) return {.exists = false, .confused = std::move(greedy.confused)};
  Experiment known;
  if (greedy.sequence) known = {.exists = true, .sequence = std::move(*greedy.sequence)};
  const Doubts doubts(machine, aim);
  return search_experiment(doubt_graph(doubts, machine.input_count()), all_states(machine), std::move(known),
                           max_work, budget);
}

std::vector<Experiment> unique_sequences(const Mealy& machine, WordView states, std::uint64_t max_work,
                                         const Budget& budget) {
  constexpr std::uint64_t kGrowth = 8;
  std::vector<Experiment> found = evident_sequences(machine, states, budget);
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < states.size(); ++at) {
    if (found[at].exists != false) open.push_back(at);
  }
  // Each pass gives the states that are still undecided more work, until they have had their share.
  for (std::uint64_t work = std::min(max_work, kDefaultSearchWork) / std::max<std::size_t>(states.size(), 1);
       !open.empty() && work <= max_work / open.size(); work = std::max<std::uint64_t>(work, 1) * kGrowth) {
    for (const std::size_t at : open) {
      if (budget.spent()) return found;
      Word rivals = all_states(machine);
      rivals.erase(rivals.begin() + states[at]);
      found[at] =
          search_experiment(rival_graph(machine, states[at]), rivals, std::move(found[at]), work, budget);
    }
    std::erase_if(open, [&](std::size_t at) { return found[at].exists.has_value(); });
    if (work > max_work / kGrowth) break;
  }
  return found;
}

}  // namespace misstep
