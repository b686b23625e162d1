#include "misstep/statechart/chart_change.hpp"

namespace misstep {

void apply_change(Statechart& chart, const ChartChange& change) {
  using Kind = ChartChange::Kind;
  using NodeKind = Statechart::Node::Kind;
  switch (change.kind) {
    case Kind::kChanged:
      chart.arrows[change.index] = change.arrow;
      break;
    case Kind::kAdded:
      chart.arrows.push_back(change.arrow);
      break;
    case Kind::kRemoved:
      chart.arrows[change.index].guard = "false";
      break;
    case Kind::kEntry:
      chart.nodes[change.index].entry = change.actions;
      break;
    case Kind::kExit:
      chart.nodes[change.index].exit = change.actions;
      break;
    case Kind::kHistory: {
      NodeKind& kind = chart.nodes[change.index].kind;
      kind = kind == NodeKind::kDeepHistory ? NodeKind::kShallowHistory : NodeKind::kDeepHistory;
      break;
    }
  }
  for (const auto& [arrow, guard] : change.other_guards) chart.arrows[arrow].guard = guard;
  if (change.variables) chart.variables = *change.variables;
}

}  // namespace misstep
