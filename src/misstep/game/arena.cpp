#include "misstep/game/arena.hpp"

#include <algorithm>
#include <array>

#include "misstep/base/text.hpp"
#include "misstep/game/observer.hpp"
#include "misstep/game/strategy.hpp"
#include "misstep/model/arcs_into.hpp"
#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

/// Appends the outcomes of `input` at `position`, and adds new positions.
void play_input(const Transducer& system, Observer& observer, WordTable& positions, Id position, Input input,
                std::vector<Arena::Outcome>& outcomes) {
  const Id node = positions[position][1];
  const Transducer::Moves answers = on_input(system.moves(positions[position][0]), input);
  if (observer.moves(node, input).empty()) {
    outcomes.push_back({kNone, Arena::kLost});
    return;
  }
  if (answers.empty()) outcomes.push_back({kNone, Arena::kWon});
  for (const Transducer::Move& move : answers) {
    const Id after = observer.after(node, input, move.output);
    outcomes.push_back(
        {move.output, after == kNone ? Arena::kWon : positions.add(std::array{move.to, after})});
  }
}

}  // namespace

Arena::Arena(const Players& players, bool reset, Extent extent, const Budget& budget)
    : input_count_(players.input_count + (reset ? 1 : 0)), reset_(reset) {
  Observer observer(players.specification, budget);
  WordTable positions;
  positions.add(std::array{kNone, kWon});
  positions.add(std::array{kNone, kLost});
  positions.add(std::array{players.system.initial(), Observer::kStart});
  Id depth = 0;
  for (Id position = 0, layer_end = positions.size(); position < positions.size(); ++position) {
    budget.check();
    require_memory(4 * (positions.bytes() + 2 * outcomes_.size() * sizeof(Outcome)), budget,
                   "the positions of the game");
    budget.progress([&] { return counted(position, "position") + " explored"; });
    if (position == layer_end) {
      ++depth;
      layer_end = positions.size();
    }
    const bool beyond = position >= extent.positions || depth >= extent.depth;
    if (beyond) explored_depth_ = std::min(explored_depth_, depth);
    for (Input input = 0; input < players.input_count; ++input) {
      if (position < kStart || beyond) {
        outcomes_.push_back({kNone, std::min(position, kLost)});
      } else {
        play_input(players.system, observer, positions, position, input, outcomes_);
      }
      end_row();
    }
    if (reset) {
      outcomes_.push_back({kNone, position == kWon ? kWon : kStart});
      end_row();
    }
  }
  measure_distances(positions.size());
}

Input Arena::strategy_input(Input input) const {
  return reset_ && input + 1 == input_count_ ? Strategy::kReset : input;
}

std::vector<Output> Arena::winning_outputs(WordView positions, Input input) const {
  std::vector<Output> outputs;
  for (const Id position : positions) {
    for (const Outcome& outcome : outcomes(position, input)) {
      if (outcome.to == kWon) outputs.push_back(outcome.output);
    }
  }
  std::sort(outputs.begin(), outputs.end());
  outputs.erase(std::unique(outputs.begin(), outputs.end()), outputs.end());
  return outputs;
}

void Arena::measure_distances(Id positions) {
  const ArcsInto<Id> sources(positions, [&](const auto& add) {
    for (Id position = 0; position < positions; ++position) {
      for (Input input = 0; input < input_count_; ++input) {
        for (const Outcome& outcome : outcomes(position, input)) add(outcome.to, position);
      }
    }
  });
  distance_.assign(positions, kNone);
  distance_[kWon] = 0;
  std::vector<Id> queue{kWon};
  for (std::size_t at = 0; at < queue.size(); ++at) {
    for (const Id source : sources.of(queue[at])) {
      if (distance_[source] != kNone) continue;
      distance_[source] = distance_[queue[at]] + 1;
      queue.push_back(source);
    }
  }
}

}  // namespace misstep
