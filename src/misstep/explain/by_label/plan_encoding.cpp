#include "misstep/explain/by_label/plan_encoding.hpp"

#include <algorithm>

namespace misstep {

using sat::Literal;

SilentFree::SilentFree(const Automaton& automaton, bool prefix)
    : events(automaton.events().size()),
      targets(automaton.size(), std::vector<Word>(events + 1)),
      may_end(automaton.size()) {
  std::vector<State> met_from(automaton.size(), kNone);
  for (State state = 0; state < automaton.size(); ++state) {
    Word closure{state};
    met_from[state] = state;
    for (std::size_t next = 0; next < closure.size(); ++next) {
      if (automaton.may_end(closure[next], prefix)) may_end[state] = true;
      for (const StateSpace::Move& move : automaton.out(closure[next])) {
        if (move.event != kNone) {
          targets[state][move.event].push_back(move.to);
        } else if (std::exchange(met_from[move.to], state) != state) {
          closure.push_back(move.to);
        }
      }
    }
  }
}

PlanEncoding::PlanEncoding(const LabelledProgram& program, const SilentFree& automaton,
                           const EditRules& rules, std::map<Side, Id> slots, const Budget& budget)
    : program_(program),
      automaton_(automaton),
      rules_(rules),
      slot_counts_(std::move(slots)),
      solver_(budget),
      minimiser_(solver_) {}

const std::vector<PlanEncoding::Slot>& PlanEncoding::slots_of(Id point) {
  std::vector<Slot>& slots = slots_[point];
  if (!slots.empty()) return slots;
  add_insertion_slots({point, PointOp::kInsertBefore}, slots);
  add_own_slot(point, slots);
  add_insertion_slots({point, PointOp::kInsertAfter}, slots);
  for (const Slot& slot : slots) {
    std::vector<Literal> literals{slot.overflows};
    for (const Slot::Choice& choice : slot.choices) literals.push_back(choice.chosen);
    solver_.add_exactly_one(literals);
    solver_.prefer(slot.choices[0].chosen);
  }
  return slots;
}

void PlanEncoding::add_own_slot(Id point, std::vector<Slot>& slots) {
  const Id own = program_.points[point].searched;
  auto& choices = slots.emplace_back().choices;
  choices.push_back({solver_.fresh(), own});
  if (program_.points[point].label == kNone) return;
  if (const auto price = rules_.price(EditOp::kDelete)) {
    choices.push_back({solver_.fresh(), kNone, PointOp::kDelete});
    minimiser_.add_cost(choices.back().chosen, *price);
  }
  if (const auto price = rules_.price(EditOp::kSubstitute)) {
    const Literal substituted = solver_.fresh();
    minimiser_.add_cost(substituted, *price);
    for (Id event = 0; event < automaton_.events; ++event) {
      if (event == own) continue;
      choices.push_back({solver_.fresh(), event, PointOp::kSubstitute});
      solver_.add({-choices.back().chosen, substituted});
    }
  }
}

void PlanEncoding::add_insertion_slots(Side side, std::vector<Slot>& slots) {
  const std::optional<Cost> price = rules_.price(EditOp::kInsert);
  if (!price || program_.points[side.first].label == kNone) return;
  Literal earlier_empty = sat::kFalse;
  for (Id left = slot_counts_.try_emplace(side, 1).first->second; left > 0; --left) {
    auto& choices = slots.emplace_back().choices;
    const Literal empty = solver_.fresh();
    choices.push_back({empty, kNone});
    for (Id event = 0; event < automaton_.events; ++event)
      choices.push_back({solver_.fresh(), event, side.second});
    solver_.add({-earlier_empty, empty});
    minimiser_.add_cost(-empty, *price);
    earlier_empty = empty;
  }
  slots.back().overflows = solver_.fresh();
  minimiser_.add_cost(slots.back().overflows, *price);
  overflows_.emplace_back(side, slots.back().overflows);
}

PlanEncoding::Layer PlanEncoding::step(const Layer& from, const Slot& slot) {
  solver_.budget().check();
  Layer to = solver_.fresh(from.size());
  std::vector<Literal> clause = to;
  clause.push_back(-slot.overflows);
  solver_.add(clause);
  for (State state = 0; state < from.size(); ++state) {
    for (const Slot::Choice& choice : slot.choices) {
      clause = {-from[state], -choice.chosen};
      if (choice.event == kNone) {
        clause.push_back(to[state]);
      } else {
        for (const State target : automaton_.targets[state][choice.event]) clause.push_back(to[target]);
      }
      solver_.add(clause);
    }
  }
  return to;
}

void PlanEncoding::require(const Window& window) {
  Layer layer = solver_.fresh(automaton_.targets.size());
  solver_.add(std::span(layer).first(window.begins_run ? 1 : layer.size()));
  for (const Id point : window.points) {
    for (const Slot& slot : slots_of(point)) layer = step(layer, slot);
  }
  for (State state = 0; window.ends_run && state < layer.size(); ++state) {
    if (!automaton_.may_end[state]) solver_.add({-layer[state]});
  }
}

std::vector<PlanEncoding::Side> PlanEncoding::overflowing() const {
  std::vector<Side> sides;
  for (const auto& [side, overflows] : overflows_) {
    if (solver_.value(overflows)) sides.push_back(side);
  }
  return sides;
}

Plan PlanEncoding::plan() const {
  Plan plan;
  for (const auto& [point, slots] : slots_) {
    for (const Slot& slot : slots) {
      for (const auto& [chosen, event, op] : slot.choices) {
        if (op && solver_.value(chosen)) plan.push_back({point, *op, event});
      }
    }
  }
  return plan;
}

}  // namespace misstep
