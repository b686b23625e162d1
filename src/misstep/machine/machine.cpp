#include "misstep/machine/machine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/hierarchy_file.hpp"
#include "misstep/formats/import/graphwalker.hpp"
#include "misstep/formats/plain_model.hpp"
#include "misstep/model/observable.hpp"
#include "misstep/spec/expand.hpp"
#include "misstep/statechart/chart_inputs.hpp"
#include "misstep/statechart/chart_model.hpp"
#include "misstep/statechart/lay_out.hpp"

namespace misstep {
namespace {

constexpr std::size_t kMostUndrawnPairs = 50'000'000;
/// If a chart must be cut anyway, a small part serves the jobs better than a large one.
constexpr std::size_t kEffortOfAPart = 50'000;

void add_undrawn(Model& flat, const Machine& machine, Undrawn undrawn) {
  if (undrawn == Undrawn::kOpen) return;
  if (std::size_t{flat.states.size()} * flat.inputs.size() > kMostUndrawnPairs) {
    throw InputError({flat.file},
                     fmt::format("{} times {} is over the limit of {}", counted(flat.states.size(), "state"),
                                 counted(flat.inputs.size(), "event"), grouped(kMostUndrawnPairs)));
  }
  const Outgoing steps(flat);
  for (State state = 0; state < flat.states.size(); ++state) {
    for (Input input = 0; input < flat.inputs.size(); ++input) {
      if (!steps.of(state, input).empty() || !steps.of(state, kNone).empty()) continue;
      if (machine.withheld(state, input)) continue;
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

// A system cannot refuse to let time pass.
void withhold_timers(const Statechart& chart, const Model& flat, std::vector<Word>& withheld) {
  const Outgoing steps(flat);
  for (Input input = 0; input < chart.inputs.size(); ++input) {
    if (chart.stimuli[input].front().delay < 0) continue;
    for (State state = 0; state < withheld.size(); ++state) {
      const auto place = std::ranges::lower_bound(withheld[state], input);
      if (steps.of(state, input).empty() && (place == withheld[state].end() || *place != input))
        withheld[state].insert(place, input);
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

std::vector<std::string> Machine::lay_out_edges(const Budget& budget) {
  Word origins;
  is_as_drawn_ = !drawn_.has_variables() && !drawn_.has_stack();
  if (is_as_drawn_) {
    set_flat(drawn_);
    origins.resize(flat_.states.size());
    std::iota(origins.begin(), origins.end(), 0);
    arrows_.resize(flat_.edges.size());
    std::iota(arrows_.begin(), arrows_.end(), 0);
  } else {
    Expansion expansion = expand(drawn_, budget, options_.max_states);
    set_flat(std::move(expansion.model));
    for (const Configuration& configuration : expansion.configurations)
      origins.push_back(configuration.state);
    arrows_ = std::move(expansion.edges);
  }
  first_arrow_.resize(flat_.edges.size() + 1);
  std::iota(first_arrow_.begin(), first_arrow_.end(), 0);
  std::vector<std::string> names;
  for (const State state : origins) {
    active_.push_back({state});
    names.push_back(drawn_.states[state]);
  }
  return names;
}

std::vector<std::string> Machine::lay_out_chart(const Budget& budget) {
  if (options_.real_timers) {
    drawn_.statechart = std::make_shared<const Statechart>(with_clock(*drawn_.statechart));
    drawn_.inputs = drawn_.statechart->inputs;
  }
  const Statechart& chart = *drawn_.statechart;
  LayoutOptions limits{.max_states = options_.max_states,
                       .counter_reach = options_.counter_reach,
                       .redundant = options_.undrawn != Undrawn::kOpen};
  limits.max_effort = std::clamp<std::size_t>(options_.max_states, kEffortOfAPart, limits.max_effort);
  ChartLayout layout = lay_out(chart, limits, budget);
  if (layout.exhausted && std::exchange(limits.max_effort, kEffortOfAPart) > kEffortOfAPart)
    layout = lay_out(chart, limits, budget);
  is_as_drawn_ = false;
  set_flat(std::move(layout.model));
  flat_.notes = drawn_.notes;
  for (const std::vector<Id>& arrows : layout.arrows) {
    arrows_.insert(arrows_.end(), arrows.begin(), arrows.end());
    first_arrow_.push_back(arrows_.size());
  }
  for (ChartState& configuration : layout.configurations) active_.push_back(std::move(configuration.active));
  withheld_ = std::move(layout.withheld);
  if (options_.undrawn == Undrawn::kRefused) withhold_timers(chart, flat_, withheld_);
  return std::move(layout.observed);
}

Machine prepare(Model model, const MachineOptions& options, const Budget& budget) {
  Machine machine;
  machine.options_ = options;
  machine.options_.undrawn = options.undrawn.value_or(model.undrawn);
  machine.drawn_ = without_modules(std::move(model));
  std::vector<std::string> names =
      machine.drawn_.statechart ? machine.lay_out_chart(budget) : machine.lay_out_edges(budget);

  Model& flat = machine.flat_;
  add_undrawn(flat, machine, *machine.options_.undrawn);
  machine.first_arrow_.resize(flat.edges.size() + 1, machine.arrows_.size());
  if (options.observe == Observe::kStates || options.observe == Observe::kOutputsAndStates) {
    for (std::string& name : names) name.resize(import::vertex_name(name).size());
    observe_states(flat, names, options.observe == Observe::kOutputsAndStates && flat.has_outputs());
  }
  if (options.observe != Observe::kAsDrawn) flat = with_outputs(std::move(flat));
  machine.deterministic_ = is_deterministic(flat);
  return machine;
}

PlainModel plain_model(Model model, const Budget& budget) {
  // Where a chart's edges are all that it says, they also keep the states that cannot be reached.
  if (!model.has_variables() && !needs_interpreter(model)) model.statechart.reset();
  const Undrawn undrawn = model.undrawn;
  PlainModel plain =
      prepare(std::move(model), {.undrawn = Undrawn::kOpen, .observe = Observe::kAsDrawn}, budget).flat();
  plain.undrawn = undrawn;
  return plain;
}

}  // namespace misstep
