#include "misstep/repair/edge_choices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "misstep/base/text.hpp"
#include "misstep/spec/symbolic.hpp"

namespace misstep {
namespace {

constexpr std::size_t kBytesPerField = 2000;

// The expression of `n += 2` or `n++` holds the whole statement as its text.
std::string statement_text(const Variables& variables, const Assignment& assignment) {
  constexpr std::array kCompounds = {"+=", "-=", "*=", "/=", "%="};
  const std::string& text = assignment.value.text;
  const bool whole =
      text.ends_with("++") || text.ends_with("--") ||
      std::ranges::any_of(kCompounds, [&](const char* each) { return text.find(each) != std::string::npos; });
  return whole ? text : variables.names[assignment.variable] + " = " + text;
}

std::vector<std::string> simple_values(const Variables& variables, Id variable) {
  const ValueType& type = variables.types[variable];
  const std::string& name = variables.names[variable];
  if (type.boolean) return {"false", "true", "!" + name};
  std::set<Value> constants = {type.low, type.high, variables.initial[variable],
                               std::clamp<Value>(0, type.low, type.high)};
  if (type.high - type.low < EdgeChoices::kMostConstants) {
    for (Value value = type.low; value < type.high; ++value) constants.insert(value);
  }
  std::vector<std::string> texts;
  texts.reserve(constants.size() + 2);
  for (const Value value : constants) texts.push_back(std::to_string(value));
  if (type.high < kMaxValue) texts.push_back(name + " + 1");
  if (type.low > -kMaxValue) texts.push_back(name + " - 1");
  return texts;
}

bool same_terms(const Expression& a, const Expression& b) {
  return std::ranges::equal(a.terms, b.terms, [](const Expression::Term& x, const Expression::Term& y) {
    return x.op == y.op && x.operand == y.operand;
  });
}

bool can_hold(const Expression& guard, const Variables& variables, const Budget& budget) {
  sat::Solver solver(budget);
  sat::Circuit circuit(solver);
  SymbolicValues values;
  for (const ValueType& type : variables.types) values.push_back(circuit.unknown(type.low, type.high));
  SymbolicUpdate update(circuit, variables, values);
  update.require(&guard);
  return solver.solve(std::array{update.possible()}) != sat::Answer::kUnsatisfiable;
}

}  // namespace

EdgeChoices::EdgeChoices(const EdgeProblem& problem, Id add_states, const Budget& budget)
    : stepper_(problem.model),
      enlarged_(problem.model),
      state_count_(problem.model.states.size() + add_states) {
  list_outputs(problem.runs);
  list_statements();
  for (State state = 0; state < state_count_; ++state) {
    budget.check();
    if (fields_.size() * kBytesPerField > budget.memory())
      throw OutOfBudget("the possible changes do not fit in memory");
    enlarged_.add_state(state_name(problem.model, state));
    for (Input input = 0; input < outputs_.size(); ++input) {
      if (!outputs_[input].empty()) add_edges(state, input, problem.deterministic, budget);
    }
  }
}

// An input that no run gives has none, and its edges are left out.
void EdgeChoices::list_outputs(std::span<const Run> runs) {
  std::vector<std::set<Output>> seen(stepper_.model().inputs.size());
  for (const Run& run : runs) {
    for (std::size_t at = 0; at < run.inputs.size(); ++at) seen[run.inputs[at]].insert(run.outputs[at]);
  }
  for (const Model::Edge& edge : stepper_.model().edges) {
    if (!seen[edge.input].empty()) seen[edge.input].insert(edge.output);
  }
  for (const std::set<Output>& each : seen) outputs_.emplace_back(each.begin(), each.end());
}

Id EdgeChoices::statement_number(const Assignment& assignment) {
  std::vector<Statement>& known = statements_[assignment.variable];
  const auto found = std::ranges::find_if(
      known, [&](const Statement& each) { return same_terms(each.assignment.value, assignment.value); });
  const auto number = static_cast<Id>(found - known.begin());
  if (found == known.end()) known.push_back({statement_text(stepper_.variables(), assignment), assignment});
  return number;
}

void EdgeChoices::list_statements() {
  const Variables& variables = stepper_.variables();
  statements_.resize(variables.size());
  for (Id variable = 0; variable < variables.size(); ++variable) {
    for (const std::string& value : simple_values(variables, variable)) {
      statement_number(parse_update(variables.names[variable] + " = " + value, variables, {})[0]);
    }
  }
  for (Id edge = 0; edge < stepper_.model().edges.size(); ++edge) {
    for (const Assignment& assignment : stepper_.update(edge)) statement_number(assignment);
  }
}

Id EdgeChoices::add_field(Id options, Id original) {
  fields_.push_back({options, std::min(original, options - 1)});
  return static_cast<Id>(fields_.size() - 1);
}

void EdgeChoices::add_edge(Id index, const Model::Edge& drawn, std::optional<Expression> guard) {
  const Word& seen = outputs_[drawn.input];
  const Id symbols = stepper_.model().stack_symbols.size();
  Edge edge{index, drawn.from, drawn.input, std::move(guard)};
  edge.output = add_field(static_cast<Id>(seen.size()) + (index == kNone ? 1 : 0),
                          static_cast<Id>(std::ranges::find(seen, drawn.output) - seen.begin()));
  edge.target = add_field(state_count_, drawn.to);
  edge.pop = add_field(symbols + 1, drawn.pop);
  edge.push = add_field(symbols + 1, drawn.push);
  const auto add_slot = [&](Id variable, Id original, std::string written) {
    edge.slots.push_back({add_field(static_cast<Id>(statements_[variable].size()) + 1, original), variable,
                          std::move(written)});
  };
  std::vector<bool> assigned(statements_.size());
  for (const Assignment& each : index == kNone ? Update() : stepper_.update(index)) {
    add_slot(each.variable, statement_number(each), statement_text(stepper_.variables(), each));
    assigned[each.variable] = true;
  }
  for (Id variable = 0; variable < assigned.size(); ++variable) {
    if (!assigned[variable]) add_slot(variable, kNone, "");
  }
  edge.end = static_cast<Id>(fields_.size());
  edges_.push_back(std::move(edge));
}

void EdgeChoices::add_edges(State from, Input input, bool deterministic, const Budget& budget) {
  const Model& model = stepper_.model();
  const std::span<const Id> drawn =
      from < model.states.size() ? stepper_.outgoing().of(from, input) : std::span<const Id>();
  std::vector<std::string> negations;
  bool has_gap = true;
  for (auto each = drawn.begin(); each != drawn.end(); ++each) {
    const Model::Edge& edge = model.edges[*each];
    if (std::any_of(drawn.begin(), each,
                    [&](Id other) { return same_transition(model.edges[other], edge); })) {
      repeats_.push_back(*each);
      continue;
    }
    const Expression* const guard = stepper_.guard(*each);
    add_edge(*each, edge, guard == nullptr ? std::nullopt : std::optional(*guard));
    if (guard != nullptr) negations.push_back(fmt::format("!({})", guard->text));
    has_gap = has_gap && (guard != nullptr || edge.update != kNone || edge.pop != kNone);
  }
  std::optional<Expression> elsewhere;
  if (deterministic && !negations.empty()) {
    elsewhere = parse_guard(join(negations, " && "), stepper_.variables(), {model.file});
    has_gap = has_gap && can_hold(*elsewhere, stepper_.variables(), budget);
  }
  if (has_gap || !deterministic) add_edge(kNone, {from, from, input}, std::move(elsewhere));
}

EdgeChoices::Selection EdgeChoices::unchanged() const {
  Selection selection;
  selection.reserve(fields_.size());
  for (const Field& field : fields_) selection.push_back(field.original);
  return selection;
}

std::string EdgeChoices::update_text(const Edge& edge, const Selection& selection) const {
  std::vector<std::string> texts;
  bool differs = false;
  for (const Slot& slot : edge.slots) {
    const Id option = selection[slot.field];
    const bool kept = option == fields_[slot.field].original;
    differs = differs || !kept;
    if (option < statements_[slot.variable].size())
      texts.push_back(kept ? slot.written : statements_[slot.variable][option].text);
  }
  return differs || edge.edge == kNone ? join(texts, "; ") : as_written(enlarged_, edge.edge).update;
}

Model EdgeChoices::model_after(const Selection& selection) const {
  Model model = mended(enlarged_, changes(selection));
  for (const Id edge : repeats_) model.edges[edge].from = kNone;
  std::erase_if(model.edges, [](const Model::Edge& edge) { return edge.from == kNone; });
  return model;
}

EdgeChanges EdgeChoices::changes(const Selection& selection) const {
  const Names& symbols = enlarged_.stack_symbols;
  const auto symbol = [&](Id field) {
    return selection[field] < symbols.size() ? symbols[selection[field]] : "";
  };
  EdgeChanges result;
  for (const Edge& edge : edges_) {
    Id field = edge.output;
    while (field < edge.end && selection[field] == fields_[field].original) ++field;
    if (field == edge.end || selection[edge.output] == outputs_[edge.input].size()) continue;
    result.push_back({.edge = edge.edge,
                      .state = enlarged_.states[edge.from],
                      .input = enlarged_.inputs[edge.input],
                      .output = enlarged_.outputs[outputs_[edge.input][selection[edge.output]]],
                      .to = enlarged_.states[selection[edge.target]],
                      .guard = edge.edge != kNone ? as_written(enlarged_, edge.edge).guard
                               : edge.guard       ? edge.guard->text
                                                  : "",
                      .update = update_text(edge, selection),
                      .pop = symbol(edge.pop),
                      .push = symbol(edge.push)});
  }
  return result;
}

}  // namespace misstep
