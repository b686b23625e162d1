#include "misstep/statechart/novelty.hpp"

#include <algorithm>

namespace misstep {

Novelty::Novelty(const Statechart& chart) {
  for (const Statechart::Node& node : chart.nodes) awaited_.push_back(node.ends);
  for (const Statechart::Arrow& arrow : chart.arrows) {
    if (!arrow.to.empty() && chart.nodes[arrow.to[0]].kind == Statechart::Node::Kind::kJoin)
      awaited_[arrow.from] = true;
    for (const Id state : arrow.in) awaited_[state] = true;
  }
}

bool Novelty::add(const ChartState& state) {
  const auto arrived =
      static_cast<std::uint64_t>(std::ranges::count_if(state.active, [&](Id id) { return awaited_[id]; }));
  const std::size_t before = seen_.size();
  // A collision only makes a configuration wait for its turn.
  const auto see = [&](std::uint64_t what, std::uint64_t value) {
    seen_.insert(value * 0x9e3779b97f4a7c15 + what);
  };
  for (const Id id : state.active) see(3 * arrived, id);
  for (const auto& [history, id] : state.history) see(3 * std::uint64_t{history} + 1, id);
  for (std::size_t at = 0; at < state.values.size(); ++at)
    see(3 * at + 2, static_cast<std::uint64_t>(state.values[at]));
  return seen_.size() > before;
}

}  // namespace misstep
