#include "misstep/machine/machine.hpp"

#include <fmt/core.h>

#include <numeric>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/hierarchy_file.hpp"
#include "misstep/formats/import/graphwalker.hpp"
#include "misstep/model/observable.hpp"
#include "misstep/spec/expand.hpp"

namespace misstep {
namespace {

constexpr std::size_t kMostUndrawnPairs = 50'000'000;

// `origins` has the drawn state of each flat one. Where a counter was cut off, a drawn event stays open.
void add_undrawn(Model& flat, const Model& drawn, WordView origins, Undrawn undrawn) {
  if (undrawn == Undrawn::kOpen) return;
  if (std::size_t{flat.states.size()} * flat.inputs.size() > kMostUndrawnPairs) {
    throw InputError({flat.file},
                     fmt::format("{} times {} is over the limit of {}", counted(flat.states.size(), "state"),
                                 counted(flat.inputs.size(), "event"), grouped(kMostUndrawnPairs)));
  }
  const Outgoing steps(flat);
  const Outgoing arrows(drawn);
  for (State state = 0; state < flat.states.size(); ++state) {
    for (Input input = 0; input < flat.inputs.size(); ++input) {
      if (!steps.of(state, input).empty() || !steps.of(state, kNone).empty()) continue;
      if (!drawn.cut_off.empty() && !arrows.of(origins[state], input).empty()) continue;
      Model::Edge loop{.from = state, .to = state, .input = input, .line = flat.nodes[state].line};
      loop.file = flat.nodes[state].file;
      if (flat.has_outputs()) {
        loop.output = flat.outputs.add(undrawn == Undrawn::kIgnored ? kIgnoredOutput : kRefusedOutput);
        flat.kind = Model::Kind::kMealy;
      }
      flat.edges.push_back(loop);
    }
  }
}

// `names` has what the system calls each state.
void observe_states(Model& flat, const std::vector<std::string>& names, bool with_outputs) {
  const Names own = std::exchange(flat.outputs, {});
  flat.kind = Model::Kind::kMealy;
  for (State state = 0; state < flat.states.size(); ++state)
    flat.nodes[state].output = with_outputs ? kNone : flat.outputs.add(names[state]);
  for (Model::Edge& edge : flat.edges) {
    edge.output = with_outputs ? flat.outputs.add(own[edge.output] + " @ " + names[edge.to])
                               : flat.nodes[edge.to].output;
  }
}

}  // namespace

const Mealy& Machine::table() const {
  if (!table_) table_ = to_mealy(flat_);
  return *table_;
}

Machine prepare(Model model, const MachineOptions& options, const Budget& budget) {
  Machine machine;
  machine.options_ = options;
  machine.options_.undrawn = options.undrawn.value_or(model.undrawn);
  const Model& drawn = machine.drawn_ = without_modules(std::move(model));
  Model& flat = machine.flat_;

  Word origins;
  machine.is_as_drawn_ = !drawn.has_variables() && !drawn.has_stack();
  if (machine.is_as_drawn_) {
    flat = drawn;
    origins.resize(flat.states.size());
    std::iota(origins.begin(), origins.end(), 0);
    machine.arrows_.resize(flat.edges.size());
    std::iota(machine.arrows_.begin(), machine.arrows_.end(), 0);
  } else {
    Expansion expansion = expand(drawn, budget, options.max_states);
    flat = std::move(expansion.model);
    flat.cut_off = drawn.cut_off;
    for (const Configuration& configuration : expansion.configurations)
      origins.push_back(configuration.state);
    machine.arrows_ = std::move(expansion.edges);
  }
  for (const State state : origins) machine.active_.push_back({state});
  machine.first_arrow_.resize(flat.edges.size() + 1);
  std::iota(machine.first_arrow_.begin(), machine.first_arrow_.end(), 0);

  add_undrawn(flat, drawn, origins, *machine.options_.undrawn);
  machine.first_arrow_.resize(flat.edges.size() + 1, machine.arrows_.size());
  if (options.observe == Observe::kStates || options.observe == Observe::kOutputsAndStates) {
    std::vector<std::string> names;
    for (const State state : origins) names.emplace_back(import::vertex_name(drawn.states[state]));
    observe_states(flat, names, options.observe == Observe::kOutputsAndStates && flat.has_outputs());
  }
  if (options.observe != Observe::kAsDrawn) flat = with_outputs(std::move(flat));
  machine.deterministic_ = is_deterministic(flat);
  return machine;
}

}  // namespace misstep
