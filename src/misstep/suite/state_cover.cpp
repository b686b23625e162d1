#include "misstep/suite/state_cover.hpp"

#include <algorithm>
#include <utility>

#include "misstep/base/random.hpp"

namespace misstep {

StateCover::StateCover(const Mealy& machine, std::uint64_t seed)
    : order_{machine.initial()}, words_(machine.state_count()), parents_(machine.state_count(), kNone) {
  Random random(seed);
  std::vector<Id> ways(machine.state_count());  // of the shortest length, met so far
  for (std::size_t at = 0; at < order_.size(); ++at) {
    const State from = order_[at];
    for (Input input = 0; input < machine.input_count(); ++input) {
      const State to = machine.move(from, input).to;
      if (to == kNone || to == machine.initial()) continue;
      if (ways[to] == 0) {
        order_.push_back(to);
      } else if (words_[to].size() <= words_[from].size()) {
        continue;
      }
      if (random.below(++ways[to]) != 0) continue;
      parents_[to] = from;
      words_[to] = words_[from];
      words_[to].push_back(input);
    }
  }
}

Detours::Detours(const Mealy& machine, double reset_cost) {
  const AccessTree access(machine);
  for (State state = 0; state < machine.state_count(); ++state) {
    by_reset_.push_back(reset_cost + access.depth(state));
  }
}

void Detours::allow_walking(const Mealy& machine) {
  for (State from = 0; from < machine.state_count(); ++from) {
    const AccessTree ways(machine, from);
    for (State to = 0; to < machine.state_count(); ++to) {
      table_.push_back(static_cast<float>(ways.reaches(to) ? std::min<double>(ways.depth(to), by_reset_[to])
                                                           : by_reset_[to]));
    }
  }
}

}  // namespace misstep
