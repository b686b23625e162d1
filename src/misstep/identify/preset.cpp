#include "misstep/identify/preset.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "misstep/identify/homing.hpp"
#include "misstep/identify/splitting_tree.hpp"
#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

Word all_states(const Mealy& machine) {
  Word states(machine.state_count());
  std::iota(states.begin(), states.end(), 0);
  return states;
}

ExperimentGraph uncertainty_graph(const UncertaintySteps& steps, Id input_count) {
  return {input_count, UncertaintySteps::among,
          [&steps](WordView uncertainty, Input input) { return steps.after(uncertainty, input); },
          UncertaintySteps::pairs};
}

/// Its goal is any word that tells some of the states apart and merges none. Every experiment starts with
/// one.
ExperimentGraph first_split_graph(const UncertaintySteps& steps, Id input_count) {
  const auto after = [&steps](WordView uncertainty, Input input) {
    std::optional<Uncertainty> next = steps.after(uncertainty, input);
    if (next && UncertaintySteps::pairs(*next) < UncertaintySteps::pairs(uncertainty)) next->clear();
    return next;
  };
  return {input_count, UncertaintySteps::among, after, UncertaintySteps::pairs};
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

/// Another state that `word` does not tell from `state`, or `kNone`.
State rival_for(const Mealy& machine, State state, WordView word) {
  const Word outputs = machine.run(state, word);
  for (State rival = 0; rival < machine.state_count(); ++rival) {
    bool apart = rival == state;
    State at = rival;
    for (std::size_t step = 0; step < word.size() && at != kNone && !apart; ++step) {
      const Mealy::Move& move = machine.move(at, word[step]);
      apart = move.defined() && move.output != outputs[step];
      at = move.to;
    }
    if (!apart) return rival;
  }
  return kNone;
}

ExperimentGraph rival_graph(const Mealy& machine, State state) {
  const auto start = [state](WordView rivals) {
    Word node(rivals.begin(), rivals.end());
    node.push_back(state);
    return node;
  };
  return {.input_count = machine.input_count(),
          .start = start,
          .after = [&machine](WordView node, Input input) { return rivals_after(machine, node, input); },
          .remaining = [](WordView node) { return node.size() - 1; },
          .overlooked = [&machine, state](WordView word) { return rival_for(machine, state, word); }};
}

/// What is known without a search: a state with an equivalent has no word, and one with its own leaf has.
std::vector<Experiment> evident_sequences(const Mealy& machine, WordView states, const Budget& budget) {
  constexpr std::size_t kBytesPerInput = 200;  // with its name in a report
  const std::vector<State> equivalent = equivalent_partners(machine, budget);
  const AdaptiveSequence tree = adaptive_sequence(machine, budget);
  std::vector<Id> sharing(tree.nodes.size());
  for (const Id leaf : tree.leaf) ++sharing[leaf];
  std::vector<Experiment> known(states.size());
  std::size_t inputs = 0;
  for (std::size_t at = 0; at < states.size(); ++at) {
    budget.check();
    const State state = states[at];
    if (equivalent[state] != kNone) known[at] = {.exists = false, .confused = {equivalent[state]}};
    if (sharing[tree.leaf[state]] == 1) known[at] = {.exists = true, .sequence = tree.word(state)};
    inputs += known[at].sequence.size();
    require_memory(inputs * kBytesPerInput, budget, "the unique sequences of all states");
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

Experiment adaptive_verdict(const Mealy& machine, const AdaptiveSequence& tree, std::uint64_t max_work,
                            const Budget& budget) {
  if (tree.distinguishes()) return {.exists = true};
  const UncertaintySteps steps(machine, Aim::kDistinguish);
  return search_experiment(first_split_graph(steps, machine.input_count()), tree.confused, {.exists = false},
                           max_work, budget);
}

Experiment preset_experiment(const Mealy& machine, Aim aim, std::uint64_t max_work, const Budget& budget) {
  if (aim == Aim::kDistinguish) {
    const AdaptiveSequence tree = adaptive_sequence(machine, budget);
    if (!tree.distinguishes()) return adaptive_verdict(machine, tree, max_work, budget);
  }
  GreedySequence greedy = greedy_sequence(machine, aim, budget);
  if (!greedy.confused.empty()) return {.exists = false, .confused = std::move(greedy.confused)};
  Experiment known;
  if (greedy.sequence) known = {.exists = true, .sequence = std::move(*greedy.sequence)};
  const UncertaintySteps steps(machine, aim);
  return search_experiment(uncertainty_graph(steps, machine.input_count()), all_states(machine),
                           std::move(known), max_work, budget);
}

std::vector<Experiment> unique_sequences(const Mealy& machine, WordView states, std::uint64_t max_work,
                                         const Budget& budget) {
  constexpr std::uint64_t kGrowth = 8;
  constexpr std::uint64_t kMostShare = std::uint64_t{1} << 48;
  std::vector<Experiment> found = evident_sequences(machine, states, budget);
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < states.size(); ++at) {
    if (found[at].exists != false) open.push_back(at);
  }
  // Each pass gives the states that are still undecided several times the work, or their part of what is
  // left.
  for (std::uint64_t wanted = kDefaultSearchWork / (open.size() + 1) + 1, share = 0; !open.empty();
       wanted = share * kGrowth) {
    const std::uint64_t affordable = std::min({wanted, max_work / open.size(), kMostShare});
    if (affordable <= share + share / 2) break;
    share = affordable;
    for (const std::size_t at : open) {
      if (budget.spent()) return found;
      std::uint64_t work = share;
      found[at] = search_experiment(rival_graph(machine, states[at]), {}, std::move(found[at]), work, budget);
      max_work -= share - work;
    }
    std::erase_if(open, [&](std::size_t at) { return found[at].exists.has_value(); });
  }
  return found;
}

}  // namespace misstep
