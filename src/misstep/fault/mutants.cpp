#include "misstep/fault/mutants.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "misstep/box/system.hpp"
#include "misstep/fault/chart_mutants.hpp"
#include "misstep/fault/edge_mutants.hpp"
#include "misstep/formats/import/graphwalker.hpp"

namespace misstep {

std::string_view Mutants::undrawn_actions() const {
  return options_.undrawn == Undrawn::kRefused ? kRefusedOutput : kIgnoredOutput;
}

Output Mutants::observed(std::string_view actions, std::string_view states, bool accepting) {
  states = import::vertex_name(states);
  if (options_.observe == Observe::kStates) return outputs_.add(states);
  if (options_.observe != Observe::kOutputsAndStates)
    return outputs_.add(!actions.empty() ? actions : accepting ? "1" : "0");
  return outputs_.add(actions.empty() ? states : std::string(actions).append(kProbeSeparator).append(states));
}

std::optional<std::string> Mutants::actions_in(Output output) const {
  if (options_.observe == Observe::kStates) return std::nullopt;
  const std::string& name = outputs_[output];
  return options_.observe == Observe::kOutputsAndStates ? name.substr(0, name.rfind(kProbeSeparator)) : name;
}

bool Mutants::name_same_states(Output a, Output b) const {
  if (options_.observe != Observe::kStates && options_.observe != Observe::kOutputsAndStates) return true;
  const auto states = [&](std::string_view name) {
    const std::size_t at = name.rfind(kProbeSeparator);
    return at == std::string_view::npos ? name : name.substr(at + kProbeSeparator.size());
  };
  return states(outputs_[a]) == states(outputs_[b]);
}

const Word* Mutants::arrow_set(Word arrows) {
  std::ranges::sort(arrows);
  arrows.erase(std::unique(arrows.begin(), arrows.end()), arrows.end());
  return &*arrow_sets_.insert(std::move(arrows)).first;
}

bool is_flat(const Model& drawn) {
  if (!drawn.statechart) return true;
  const Statechart& chart = *drawn.statechart;
  using Kind = Statechart::Node::Kind;
  bool flat = chart.nodes[Statechart::kRoot].kind == Kind::kState;
  each_action(chart, [&](const Statechart::Action& action) {
    flat = flat && action.kind != Statechart::Action::Kind::kRaise &&
           action.kind != Statechart::Action::Kind::kSend;
  });
  const auto is_simple = [](const Statechart::Node& node) {
    return (node.parent == Statechart::kRoot || node.parent == kNone) && node.entry.empty() &&
           node.exit.empty() && (!node.is_pseudo() || node.kind == Kind::kInitial);
  };
  const auto has_event = [&](const Statechart::Arrow& arrow) {
    return arrow.from != Statechart::kRoot && (!arrow.event.empty() || chart.nodes[arrow.from].is_pseudo());
  };
  return flat && std::ranges::all_of(chart.nodes, is_simple) && std::ranges::all_of(chart.arrows, has_event);
}

std::unique_ptr<Mutants> mutants_of(const Model& drawn, const MachineOptions& options, Names outputs) {
  if (drawn.statechart) return std::make_unique<ChartMutants>(drawn, options, std::move(outputs));
  return std::make_unique<EdgeMutants>(drawn, options, std::move(outputs));
}

std::unique_ptr<Mutants> mutants_of(const Machine& machine) {
  return mutants_of(machine.drawn(), machine.options(), machine.flat().outputs);
}

}  // namespace misstep
