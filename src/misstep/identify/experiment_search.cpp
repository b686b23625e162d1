#include "misstep/identify/experiment_search.hpp"

#include <algorithm>
#include <queue>
#include <tuple>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/base/word_table.hpp"
#include "misstep/model/trail.hpp"

namespace misstep {
namespace {

constexpr std::uint64_t kSideShare = 20;
/// The most work for a shorter sequence or a smaller proof, when there is no limit on deciding.
constexpr std::uint64_t kMostSideWork = 1'000'000'000;

enum class Order { kShortestFirst, kLeastUncertainFirst };

/// Takes what it does from `work`. Only `kShortestFirst` sets the lower bound, and it stops when that is
/// `long_enough`.
Experiment search(const ExperimentGraph& graph, WordView states, Order order, std::uint64_t& work,
                  const Budget& budget, std::size_t long_enough = kNone) {
  constexpr std::uint64_t kWorkPerStep = 4;
  WordTable nodes;
  Trail trail;
  nodes.add(graph.start(states));
  trail.add(kNone, kNone);
  if (graph.remaining(nodes[0]) == 0) return {.exists = true};
  using Entry = std::tuple<std::uint64_t, Id, Id>;  // rank, node, depth
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  for (open.emplace(0, 0, 0); !open.empty();) {
    const auto [rank, node, depth] = open.top();
    open.pop();
    const std::size_t bound = order == Order::kShortestFirst ? depth + 1 : 0;
    if (work == 0 || bound >= long_enough || budget.spent() || nodes.bytes() > budget.memory() / 4) {
      return {.lower_bound = bound};
    }
    budget.progress([&] { return counted(nodes.size(), "sequence") + " tried"; });
    work -= std::min(work, (nodes[node].size() + kWorkPerStep) * graph.input_count);
    for (Input input = 0; input < graph.input_count; ++input) {
      const std::optional<Word> next = graph.after(nodes[node], input);
      if (!next) continue;
      const std::uint64_t remaining = graph.remaining(*next);
      if (remaining == 0) return {.exists = true, .sequence = trail.word(node, input), .lower_bound = bound};
      if (nodes.add(*next) < trail.size()) continue;
      open.emplace(order == Order::kShortestFirst ? 0 : remaining, trail.size(), depth + 1);
      trail.add(node, input);
    }
  }
  return {.exists = false};
}

/// The same, adding to `states` until the graph overlooks none.
Experiment refine(const ExperimentGraph& graph, Word& states, Order order, std::uint64_t& work,
                  const Budget& budget, std::size_t long_enough = kNone) {
  for (std::size_t bound = 0;;) {
    Experiment found = search(graph, states, order, work, budget, long_enough);
    found.lower_bound = bound = std::max(bound, found.lower_bound);
    const State state = found.exists == true && graph.overlooked ? graph.overlooked(found.sequence) : kNone;
    if (state == kNone) return found;
    states.insert(std::lower_bound(states.begin(), states.end(), state), state);
  }
}

/// Drops ever smaller runs of `states` as long as those left still have no experiment.
Word few_confused(const ExperimentGraph& graph, Word states, std::uint64_t work, const Budget& budget) {
  for (std::size_t run = (states.size() + 1) / 2; run > 0; run = run == 1 ? 0 : (run + 1) / 2) {
    for (std::size_t first = 0; first < states.size() && work > 0 && !budget.spent();) {
      Word fewer = states;
      fewer.erase(fewer.begin() + first, fewer.begin() + std::min(first + run, fewer.size()));
      work -= std::min<std::uint64_t>(work, states.size());
      if (search(graph, fewer, Order::kLeastUncertainFirst, work, budget).exists == false) {
        states = std::move(fewer);
      } else {
        first += run;
      }
    }
  }
  return states;
}

}  // namespace

Experiment search_experiment(const ExperimentGraph& graph, Word states, Experiment known, std::uint64_t& work,
                             const Budget& budget) {
  const std::uint64_t side_work = std::min(work / kSideShare, kMostSideWork);
  std::uint64_t side_left = side_work;
  const Experiment shortest =
      refine(graph, states, Order::kShortestFirst, side_left, budget.at_most(budget.seconds_left() / 2),
             known.exists ? known.sequence.size() : kNone);
  work -= side_work - side_left;
  if (shortest.exists) known = shortest;
  if (!known.exists) known = refine(graph, states, Order::kLeastUncertainFirst, work, budget);
  known.lower_bound = shortest.lower_bound;
  if (known.exists == false) known.confused = few_confused(graph, std::move(states), side_work, budget);
  return known;
}

}  // namespace misstep
