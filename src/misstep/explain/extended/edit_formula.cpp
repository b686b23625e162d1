#include "misstep/explain/extended/edit_formula.hpp"

#include <algorithm>

namespace misstep {

using sat::kFalse;
using sat::kTrue;

EditFormula::EditFormula(const ModelProblem& problem, const Size& size, const Budget& budget)
    : problem_(problem), solver_(budget) {
  const EditRules& rules = problem.options.rules;
  const std::size_t longest = problem.trace.size() + (rules.price(EditOp::kInsert) ? size.slack : 0);
  const std::size_t to_finish = rules.prefix ? problem.stepper.model().states.size() + size.stack_depth : 0;
  UnrolledMachine machine(circuit_, problem.stepper, size.stack_depth);
  do {
    add_turn(machine, size.silent_steps);
  } while (turns_.size() <= longest + to_finish && !holds_all_runs());
  deleted_.assign(problem.trace.size() + 1, kFalse);
  for (std::size_t at = 0; at < problem.trace.size() && rules.price(EditOp::kDelete); ++at) {
    deleted_[at] = solver_.fresh();
    minimiser_.add_cost(deleted_[at], *rules.price(EditOp::kDelete));
  }
  add_alignment(size.slack);
  std::vector<Literal> some_end;  // implied, but it lets the solver reason back from acceptance
  some_end.reserve(turns_.size());
  for (const Turn& turn : turns_) some_end.push_back(turn.ends);
  solver_.add(some_end);
  for (const Word& word : problem.avoided) avoid(word);
}

void EditFormula::add_turn(UnrolledMachine& machine, std::size_t silent_steps) {
  Turn& turn = turns_.emplace_back();
  for (std::size_t count = 0; count < silent_steps; ++count) turn.silent.push_back(machine.add_step(true));
  turn.accepts = machine.accepts();
  turn.ends = solver_.fresh();
  if (!problem_.options.rules.prefix) solver_.add({-turn.ends, turn.accepts});
  turn.step = machine.add_step(false);
  std::map<Id, std::vector<Literal>> by_event;
  for (const auto& [edge, taken] : turn.step) by_event[problem_.events.of_edge[edge]].push_back(taken);
  for (const auto& [event, edges] : by_event) turn.shows[event] = circuit_.any(edges);
  add_prices(turn);
}

// What an insertion and a substitution both cost is charged to one literal, so that a core can say "this turn
// needs an edit" without saying which.
void EditFormula::add_prices(Turn& turn) {
  const std::optional<Cost> insertion = problem_.options.rules.price(EditOp::kInsert);
  const std::optional<Cost> substitution = problem_.options.rules.price(EditOp::kSubstitute);
  if (!insertion && !substitution) return;
  const Cost shared = std::min(insertion.value_or(UINT32_MAX), substitution.value_or(UINT32_MAX));
  turn.edited = solver_.fresh();
  minimiser_.add_cost(turn.edited, shared);
  const auto priced = [&](std::optional<Cost> price) {
    if (!price) return kFalse;
    const Literal literal = solver_.fresh();
    solver_.add({-literal, turn.edited});
    minimiser_.add_cost(literal, *price - shared);
    return literal;
  };
  turn.inserted = priced(insertion);
  turn.substituted = priced(substitution);
}

// An edit needs an event. And an event that the trace lacks around here needs an edit, unless it comes after
// a prefix: the alignment implies that, but cores that go through it are larger.
void EditFormula::tie_edits_to_events(std::size_t count, std::size_t slack) {
  const WordView trace = problem_.trace;
  const Turn& turn = turns_[count];
  const std::size_t end = std::min(trace.size(), count + slack + 1);
  const WordView near = trace.first(end).subspan(std::min(end, count - std::min(count, slack)));
  const bool may_be_past = problem_.options.rules.prefix && count + slack >= trace.size();
  std::vector<Literal> some_event = {-turn.edited};
  for (const auto& [event, shown] : turn.shows) {
    some_event.push_back(shown);
    if (!may_be_past && std::find(near.begin(), near.end(), event) == near.end())
      solver_.add({-shown, turn.edited});
  }
  solver_.add(some_event);
}

// A cell says that the alignment passes a turn and a place in the trace. From there it deletes, or else
// inserts, or else consumes the event or ends.
void EditFormula::add_alignment(std::size_t slack) {
  const WordView trace = problem_.trace;
  std::map<std::size_t, Literal> cells = {{0, kTrue}};
  for (std::size_t count = 0; count < turns_.size(); ++count) {
    solver_.budget().check();
    const Turn& turn = turns_[count];
    std::map<std::size_t, Literal> next;
    const auto cell = [&](std::size_t row, std::size_t at) {
      if (at > trace.size() || at + slack < row || at > row + slack || row == turns_.size()) return kFalse;
      Literal& literal = (row == count ? cells : next)[at];
      return literal != 0 ? literal : literal = solver_.fresh();
    };
    tie_edits_to_events(count, slack);
    for (const auto& [at, here] : cells) {  // a deletion adds the cell that is visited next
      if (deleted_[at] != kFalse) solver_.add({-here, -deleted_[at], cell(count, at + 1)});
      if (turn.inserted != kFalse) solver_.add({-here, deleted_[at], -turn.inserted, cell(count + 1, at)});
      if (at == trace.size()) {
        solver_.add({-here, turn.inserted, turn.ends});
        continue;
      }
      const auto match = turn.shows.find(trace[at]);
      solver_.add({-here, deleted_[at], turn.inserted, cell(count + 1, at + 1)});
      solver_.add({-here, deleted_[at], turn.inserted, turn.substituted,
                   match == turn.shows.end() ? kFalse : match->second});
    }
    cells = std::move(next);
  }
}

void EditFormula::avoid(const Word& word) {
  if (word.size() >= turns_.size()) return;
  std::vector<Literal> differs = {-turns_[word.size()].ends};
  for (std::size_t at = 0; at < word.size(); ++at) {
    for (const auto& [edge, taken] : turns_[at].step) {
      const Id letter = problem_.options.by_inputs ? problem_.stepper.model().edges[edge].input
                                                   : problem_.events.of_edge[edge];
      if (letter != word[at]) differs.push_back(taken);
    }
  }
  solver_.add(differs);
}

void EditFormula::require_finish() {
  Literal accepts_later = kFalse;
  for (auto turn = turns_.rbegin(); turn != turns_.rend(); ++turn) {
    accepts_later = circuit_.either(accepts_later, turn->accepts);
    solver_.add({-turn->ends, accepts_later});
  }
}

Id EditFormula::chosen(const UnrolledMachine::Step& step) const {
  const auto found =
      std::find_if(step.begin(), step.end(), [this](const auto& each) { return solver_.value(each.taken); });
  return found == step.end() ? kNone : found->edge;
}

bool EditFormula::is_real_run(std::size_t length) const {
  const Stepper& stepper = problem_.stepper;
  Configuration now = stepper.start();
  for (std::size_t count = 0; count < turns_.size(); ++count) {
    for (const UnrolledMachine::Step& step : turns_[count].silent) {
      if (chosen(step) != kNone && !stepper.take(now, chosen(step))) return false;
    }
    if (count >= length && stepper.accepts(now)) return true;
    const Id edge = chosen(turns_[count].step);
    if ((count >= length && !problem_.options.rules.prefix) || edge == kNone || !stepper.take(now, edge))
      break;
  }
  return false;
}

std::optional<Explanation> EditFormula::explanation() const {
  const Model& model = problem_.stepper.model();
  Explanation found;
  const auto edit = [&](EditOp op, Id at, Id event) {
    found.cost += *problem_.options.rules.price(op);
    found.edits.push_back({op, at, event});
  };
  Id at = 0;
  for (std::size_t count = 0;; ++count) {
    for (; solver_.value(deleted_[at]); ++at) edit(EditOp::kDelete, at, problem_.trace[at]);
    const bool inserted = solver_.value(turns_[count].inserted);
    if (at == problem_.trace.size() && !inserted)
      return is_real_run(count) ? std::optional(found) : std::nullopt;
    const Id edge = chosen(turns_[count].step);
    const Id event = problem_.events.of_edge[edge];
    if (model.has_outputs()) found.inputs.push_back(model.edges[edge].input);
    if (inserted || event != problem_.trace[at])
      edit(inserted ? EditOp::kInsert : EditOp::kSubstitute, at, event);
    at += inserted ? 0 : 1;
  }
}

}  // namespace misstep
