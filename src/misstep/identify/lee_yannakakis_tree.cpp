#include "misstep/identify/lee_yannakakis_tree.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <queue>
#include <tuple>
#include <utility>

namespace misstep {

/// `block` is split by the outputs for `input`, or else by where it leads among the parts of `via`.
struct LeeYannakakisTree::Split {
  Id length = 0;
  Id block = kNone;
  Input input = kNone;
  Id via = kNone;

  auto operator<=>(const Split&) const = default;
};

LeeYannakakisTree::LeeYannakakisTree(const Mealy& machine, const Budget& budget)
    : machine_(machine),
      order_(machine.state_count()),
      leaf_(machine.state_count()),
      blocks_{{.end = machine.state_count()}},
      seen_(machine.state_count()),
      tally_(machine.output_count()) {
  find_twins();
  std::iota(order_.begin(), order_.end(), 0);
  position_ = order_;
  std::map<Id, std::vector<Id>, std::greater<>> by_size{{machine.state_count(), {0}}};
  while (!by_size.empty() && by_size.begin()->first > 1) {
    const std::vector<Id> largest = std::move(by_size.extract(by_size.begin()).mapped());
    const Id first_new = blocks_.size();
    split_together(largest, budget);
    for (Id block = first_new; block < blocks_.size(); ++block)
      by_size[blocks_[block].size()].push_back(block);
    // Only the first failure is a proof: a smaller block may have failed for leading into a stuck one.
    for (const Id block : largest) {
      if (blocks_[block].input != kNone || !stuck_.empty()) continue;
      stuck_.assign(states_of(block).begin(), states_of(block).end());
    }
  }
}

Input LeeYannakakisTree::next_input(std::span<const State> states) {
  const Input input = most_telling_input(states);
  return input != kNone ? input : blocks_[block_around(states, kNone)].input;
}

void LeeYannakakisTree::find_twins() {
  const Id states = machine_.state_count();
  twin_.assign(std::size_t{states} * machine_.input_count(), kNone);
  std::vector<std::tuple<State, Output, State>> moves;
  for (Input input = 0; input < machine_.input_count(); ++input) {
    moves.clear();
    for (State state = 0; state < states; ++state) {
      const Mealy::Move& move = machine_.move(state, input);
      if (move.defined()) moves.emplace_back(move.to, move.output, state);
    }
    std::sort(moves.begin(), moves.end());
    State least = kNone;
    for (const auto& [to, output, state] : moves) {
      if (least == kNone || machine_.move(least, input) != Mealy::Move{output, to}) least = state;
      twin_[std::size_t{input} * states + state] = least;
    }
  }
}

std::span<const State> LeeYannakakisTree::states_of(Id block) const {
  return std::span(order_).subspan(blocks_[block].begin, blocks_[block].size());
}

bool LeeYannakakisTree::valid(std::span<const State> states, Input input) {
  ++stamp_;
  return std::all_of(states.begin(), states.end(), [&](State state) {
    const State twin = twin_[std::size_t{input} * machine_.state_count() + state];
    return twin != kNone && std::exchange(seen_[twin], stamp_) != stamp_;
  });
}

/// The valid input that leaves the fewest pairs with one output, or `kNone` if none tells a pair apart.
Input LeeYannakakisTree::most_telling_input(std::span<const State> states) {
  Input best = kNone;
  std::uint64_t fewest = std::uint64_t{states.size()} * (states.size() - 1) / 2;
  for (Input input = 0; input < machine_.input_count() && fewest > 0; ++input) {
    if (!valid(states, input)) continue;
    std::uint64_t pairs = 0;
    for (const State state : states) pairs += tally_[machine_.move(state, input).output]++;
    for (const State state : states) tally_[machine_.move(state, input).output] = 0;
    if (pairs < fewest) std::tie(fewest, best) = std::pair(pairs, input);
  }
  return best;
}

/// The smallest block that holds the states after `input`, or with `kNone` the states themselves.
Id LeeYannakakisTree::block_around(std::span<const State> states, Input input) const {
  Id low = kNone;
  Id high = 0;
  for (const State state : states) {
    const Id position = position_[input == kNone ? state : machine_.move(state, input).to];
    low = std::min(low, position);
    high = std::max(high, position);
  }
  Id block = leaf_[order_[low]];
  while (blocks_[block].end <= high) block = blocks_[block].parent;
  return block;
}

/// Splits blocks of one size, shortest words first. One that a valid input maps onto another waits for it.
void LeeYannakakisTree::split_together(const std::vector<Id>& blocks, const Budget& budget) {
  std::priority_queue<Split, std::vector<Split>, std::greater<>> ready;
  std::multimap<Id, Split> waiting;
  for (const Id block : blocks) {
    budget.check();
    const std::span<const State> states = states_of(block);
    if (const Input input = most_telling_input(states); input != kNone) {
      ready.push({1, block, input});
      continue;
    }
    for (Input input = 0; input < machine_.input_count(); ++input) {
      if (!valid(states, input)) continue;
      const Id via = block_around(states, input);
      const Split how{blocks_[via].length + 1, block, input, via};
      if (blocks_[via].input == kNone) {
        waiting.emplace(via, how);
      } else {
        ready.push(how);
      }
    }
  }
  while (!ready.empty()) {
    const Split how = ready.top();
    ready.pop();
    if (blocks_[how.block].input != kNone) continue;
    split(how);
    for (auto [next, last] = waiting.equal_range(how.block); next != last; ++next) {
      next->second.length = how.length + 1;
      ready.push(next->second);
    }
  }
}

void LeeYannakakisTree::split(const Split& how) {
  std::vector<std::pair<Id, State>> keyed;
  for (const State state : states_of(how.block)) {
    const Mealy::Move& move = machine_.move(state, how.input);
    keyed.emplace_back(how.via == kNone ? move.output : position_[move.to], state);
  }
  std::sort(keyed.begin(), keyed.end());
  if (how.via != kNone) {
    // Positions become the parts of `via` that hold them.
    Id part = kNone;
    for (auto& [key, state] : keyed) {
      if (part == kNone || key >= blocks_[part].end) {
        for (part = leaf_[order_[key]]; blocks_[part].parent != how.via;) part = blocks_[part].parent;
      }
      key = part;
    }
  }
  blocks_[how.block].input = how.input;
  blocks_[how.block].length = how.length;
  Id position = blocks_[how.block].begin;
  Id last_key = kNone;
  for (const auto& [key, state] : keyed) {
    if (std::exchange(last_key, key) != key) blocks_.push_back({.begin = position, .parent = how.block});
    order_[position] = state;
    position_[state] = position;
    leaf_[state] = blocks_.size() - 1;
    blocks_.back().end = ++position;
  }
}

}  // namespace misstep
