#include "misstep/fault/mutants.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "misstep/fault/edge_mutants.hpp"

namespace misstep {
namespace {

constexpr std::string_view kBeforeStates = " @ ";

}  // namespace

std::string_view Mutants::undrawn_actions() const {
  return options_.undrawn == Undrawn::kRefused ? kRefusedOutput : kIgnoredOutput;
}

Output Mutants::observed(std::string_view actions, std::string_view states, bool accepting) {
  if (options_.observe == Observe::kStates) return outputs_.add(states);
  if (options_.observe != Observe::kOutputsAndStates)
    return outputs_.add(!actions.empty() ? actions : accepting ? "1" : "0");
  return outputs_.add(actions.empty() ? states : std::string(actions).append(kBeforeStates).append(states));
}

std::optional<std::string> Mutants::actions_in(Output output) const {
  if (options_.observe == Observe::kStates) return std::nullopt;
  const std::string& name = outputs_[output];
  return options_.observe == Observe::kOutputsAndStates ? name.substr(0, name.rfind(kBeforeStates)) : name;
}

const Word* Mutants::arrow_set(Word arrows) {
  std::ranges::sort(arrows);
  arrows.erase(std::unique(arrows.begin(), arrows.end()), arrows.end());
  return &*arrow_sets_.insert(std::move(arrows)).first;
}

std::unique_ptr<Mutants> mutants_of(const Machine& machine) {
  const Model& drawn = machine.drawn();
  return std::make_unique<EdgeMutants>(drawn, machine.options(), machine.flat().outputs);
}

}  // namespace misstep
