#include "misstep/fault/edge_mutants.hpp"

#include <cstdint>
#include <map>
#include <set>
#include <tuple>

#include "misstep/base/text.hpp"
#include "misstep/fault/guard_shifts.hpp"

namespace misstep {
namespace {

constexpr int kHalfValue = 32;

std::vector<std::string> statements_in(const std::string& update) {
  std::vector<std::string> statements;
  const std::string text = replace_all(update, ",", ";");
  for (const std::string_view statement : split(text, ';')) {
    if (!trim(statement).empty()) statements.emplace_back(trim(statement));
  }
  return statements;
}

}  // namespace

EdgeMutants::EdgeMutants(const Model& drawn, const MachineOptions& options, Names outputs)
    : Mutants(options, std::move(outputs)),
      model_(drawn),
      stepper_(drawn),
      plain_(!drawn.has_variables() && !drawn.has_stack()),
      actions_(drawn.outputs),
      undrawn_(actions_.add(undrawn_actions())),
      edits_by_edge_(drawn.edges.size()),
      only_(drawn.edges.size()),
      none_(arrow_set({})) {
  list_guard_faults();
}

State EdgeMutants::state_of(Id configuration) const {
  return plain_ ? configuration : configurations_[configuration].front();
}

Id EdgeMutants::number(const Configuration& now) {
  if (plain_) return now.state;
  key_.assign(1, now.state);
  for (const Value value : now.values) {
    key_.push_back(static_cast<Id>(value));
    key_.push_back(static_cast<Id>(value >> kHalfValue));
  }
  key_.insert(key_.end(), now.stack.begin(), now.stack.end());
  charge(4 + key_.size() / 2);
  return configurations_.add(key_);
}

void EdgeMutants::load(Id configuration) {
  now_.state = state_of(configuration);
  if (plain_) return;
  WordView rest = configurations_[configuration].subspan(1);
  now_.values.resize(stepper_.variables().size());
  for (Value& value : now_.values) {
    value = static_cast<Value>(std::uint64_t{rest[1]} << kHalfValue | rest[0]);
    rest = rest.subspan(2);
  }
  now_.stack.assign(rest.begin(), rest.end());
}

Id EdgeMutants::start(FaultView /*faults*/) { return number(stepper_.start()); }

EdgeMutants::Effect EdgeMutants::effect(FaultView faults, Id arrow) const {
  Effect effect{.actions = undrawn_};
  if (arrow < arrow_count()) {
    const Model::Edge& edge = model_.edges[arrow];
    effect = {edge.to, edge.output, stepper_.guard(arrow), &stepper_.update(arrow), edge.pop, edge.push};
  }
  for (const Fault& fault : faults) {
    if (fault.edit != kNone) {
      for (const auto& [guarded, guard] : edits_[fault.edit].guards) {
        if (guarded == arrow) effect.guard = &guard;
      }
    }
    if (fault.arrow != arrow) continue;
    if (fault.to != kNone) effect.to = fault.to;
    if (fault.to != kNone && model_.kind == Model::Kind::kMoore)
      effect.actions = model_.nodes[fault.to].output;
    if (fault.output != kNone) effect.actions = fault.output;
    if (fault.edit == kNone) continue;
    const Edit& edit = edits_[fault.edit];
    effect.update = &edit.update;
    effect.pop = edit.pop;
    effect.push = edit.push;
    if (edit.change.removed) effect.to = kNone;
  }
  return effect;
}

// The configuration that the arrow makes of `now_`, or `kNone` if it cannot be taken there.
Id EdgeMutants::after(const Effect& effect, FaultView faults) {
  if (plain_ || effect.to == kNone) return effect.to;
  if (effect.pop != kNone && (now_.stack.empty() || now_.stack.back() != effect.pop)) return kNone;
  if (effect.guard != nullptr && !effect.guard->holds(now_.values)) return kNone;
  const Variables* variables = &stepper_.variables();
  for (const Fault& fault : faults) {
    if (fault.edit != kNone && edits_[fault.edit].variables) variables = &*edits_[fault.edit].variables;
  }
  next_ = now_;
  if (effect.update != nullptr && !apply(*effect.update, *variables, next_.values)) return kNone;
  if (effect.pop != kNone) next_.stack.pop_back();
  if (effect.push != kNone) next_.stack.push_back(effect.push);
  next_.state = effect.to;
  return number(next_);
}

Output EdgeMutants::answer(Id actions, Id configuration) {
  const bool actions_alone = model_.has_outputs() && options().observe == Observe::kOutputs;
  if (actions_alone) {
    answers_.resize(actions_.size(), kNone);
    if (answers_[actions] == kNone) answers_[actions] = observed(actions_[actions], {}, false);
    return answers_[actions];
  }
  const State state = state_of(configuration);
  charge(4);
  return observed(model_.has_outputs() ? std::string_view(actions_[actions]) : "", model_.states[state],
                  model_.nodes[state].accepting);
}

const Word* EdgeMutants::only(Id arrow) {
  if (arrow >= arrow_count()) return arrow_set({arrow});
  if (only_[arrow] == nullptr) only_[arrow] = arrow_set({arrow});
  return only_[arrow];
}

Mutants::Step EdgeMutants::step(FaultView faults, Id configuration, Input input) {
  charge(3);
  load(configuration);
  const auto take = [&](Id arrow) -> std::optional<Step> {
    const Effect taken = effect(faults, arrow);
    const Id to = after(taken, faults);
    if (to == kNone) return std::nullopt;
    return Step{answer(taken.actions, to), to, false, only(arrow), only(arrow)};
  };
  for (const Id edge : stepper_.outgoing().of(now_.state, input)) {
    if (const std::optional<Step> step = take(edge)) return *step;
  }
  const Id added = addition(now_.state, input);
  if (const std::optional<Step> step = take(added)) return *step;
  const bool open = options().undrawn == Undrawn::kOpen;
  return {answer(undrawn_, configuration), configuration, open, none_, open ? none_ : only(added)};
}

Id EdgeMutants::compile(EdgeChange change) {
  const Location where{model_.file};
  const Variables& variables = stepper_.variables();
  Edit& edit = edits_.emplace_back();
  if (change.edge != kNone && !change.guard.empty())
    edit.guards.emplace_back(change.edge, parse_guard(change.guard, variables, where));
  for (const auto& [edge, guard] : change.other_guards)
    edit.guards.emplace_back(edge, parse_guard(guard, variables, where));
  edit.update = parse_update(change.update, variables, where);
  if (!change.variables.empty()) edit.variables = parse_variables(change.variables, where);
  edit.pop = model_.stack_symbols.find(change.pop);
  edit.push = model_.stack_symbols.find(change.push);
  edit.change = std::move(change);
  return static_cast<Id>(edits_.size() - 1);
}

void EdgeMutants::list_guard_faults() {
  std::map<std::pair<State, Input>, ArrowGuards> siblings;
  for (Id edge = 0; edge < arrow_count(); ++edge) {
    const Model::Edge& own = model_.edges[edge];
    if (own.guard != kNone) siblings[{own.from, own.input}].emplace_back(edge, model_.texts[own.guard]);
  }
  for (const auto& [place, guards] : siblings) {
    for (const GuardShift& shift : guard_shifts(guards, stepper_.variables())) {
      EdgeChange change = as_written(model_, shift.guards.front().first);
      change.guard = shift.guards.front().second;
      change.other_guards.assign(shift.guards.begin() + 1, shift.guards.end());
      change.variables = widened_declarations(model_.variables, stepper_.variables(), shift).value_or("");
      guard_faults_.push_back({.arrow = change.edge, .edit = compile(change)});
    }
  }
}

// Each assignment and stack action dropped, and last the edge itself.
Faults EdgeMutants::edits_of(Id edge) {
  Faults faults;
  const EdgeChange written = as_written(model_, edge);
  const auto add = [&](auto part, auto value) {
    EdgeChange change = written;
    change.*part = std::move(value);
    faults.push_back({.arrow = edge, .edit = compile(std::move(change))});
  };
  const std::vector<std::string> statements = statements_in(written.update);
  for (std::size_t dropped = 0; dropped < statements.size(); ++dropped) {
    std::vector<std::string> others = statements;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(dropped));
    add(&EdgeChange::update, join(others, "; "));
  }
  if (!written.pop.empty()) add(&EdgeChange::pop, "");
  if (!written.push.empty()) add(&EdgeChange::push, "");
  add(&EdgeChange::removed, true);
  return faults;
}

// Its guard keeps it to where no drawn edge is taken.
EdgeChange EdgeMutants::as_added(Id addition) const {
  const State state = (addition - arrow_count()) / model_.inputs.size();
  const Input input = (addition - arrow_count()) % model_.inputs.size();
  std::vector<std::string> elsewhere;
  for (const Id edge : stepper_.outgoing().of(state, input)) {
    if (const Id guard = model_.edges[edge].guard; guard != kNone)
      elsewhere.push_back("!(" + model_.texts[guard] + ")");
  }
  return {.state = model_.states[state], .input = model_.inputs[input], .guard = join(elsewhere, " && ")};
}

// A program that forgets to check its state does there what another edge for that input does.
const Faults& EdgeMutants::copies_as(Id addition) {
  const auto [entry, is_new] = copies_.try_emplace(addition);
  if (!is_new) return entry->second;
  const EdgeChange plain = as_added(addition);
  const State state = model_.states.find(plain.state);
  const Input input = model_.inputs.find(plain.input);
  std::set<std::pair<EdgeChange, State>> listed;
  for (Id edge = 0; edge < arrow_count(); ++edge) {
    const Model::Edge& other = model_.edges[edge];
    if (other.input != input) continue;
    const EdgeChange written = as_written(model_, edge);
    EdgeChange change = plain;
    std::tie(change.update, change.pop, change.push) = std::tie(written.update, written.pop, written.push);
    for (const State to : {other.to, other.to == other.from ? state : other.to}) {
      if (change != plain && listed.emplace(change, to).second)
        entry->second.push_back({.arrow = addition, .to = to, .edit = compile(change)});
    }
  }
  return entry->second;
}

Faults EdgeMutants::local_faults(Id arrow, Scope scope) {
  Faults faults;
  State drawn_target = kNone;
  if (arrow < arrow_count()) {
    if (edits_by_edge_[arrow].empty()) edits_by_edge_[arrow] = edits_of(arrow);
    faults = edits_by_edge_[arrow];
    drawn_target = model_.edges[arrow].to;
  } else if (scope == Scope::kAll && !plain_) {
    faults = copies_as(arrow);
  }
  for (State state = 0; state < model_.states.size(); ++state) {
    if (state != drawn_target) faults.push_back({.arrow = arrow, .to = state});
  }
  return faults;
}

Faults EdgeMutants::output_faults(FaultView faults, Id configuration, Input input, Output wanted) {
  const std::optional<std::string> actions = actions_in(wanted);
  const Step now = step(faults, configuration, input);
  if (!actions || !model_.has_outputs() || now.taken->empty()) return {};
  const Fault fault{.arrow = now.taken->front(), .output = actions_.add(*actions)};
  return answer(fault.output, now.to) == wanted ? Faults{fault} : Faults();
}

bool EdgeMutants::removes_arrow(const Fault& fault) const {
  return fault.edit != kNone && edits_[fault.edit].change.removed;
}

EdgeChange EdgeMutants::change(const Fault& fault) const {
  EdgeChange change;
  if (fault.edit != kNone) {
    change = edits_[fault.edit].change;
  } else if (fault.arrow < arrow_count()) {
    change = as_written(model_, fault.arrow);
  } else {
    change = as_added(fault.arrow);
  }
  if (change.removed) return change;
  const Effect now = effect({&fault, 1}, fault.arrow);
  change.to = model_.states[now.to];
  if (model_.has_outputs()) change.output = actions_[now.actions];
  return change;
}

Fault EdgeMutants::fault(const EdgeChange& change) {
  return {change.edge != kNone ? change.edge
                               : addition(model_.states.find(change.state), model_.inputs.find(change.input)),
          model_.states.find(change.to), actions_.add(change.output), compile(change)};
}

}  // namespace misstep
