#include "misstep/repair/edge_formula.hpp"

#include <algorithm>

namespace misstep {
namespace {

constexpr std::size_t kFirstDepth = 4;

}  // namespace

using sat::kFalse;
using sat::kTrue;

EdgeFormula::EdgeFormula(const EdgeProblem& problem, const EdgeChoices& choices, const Budget& budget)
    : problem_(problem), choices_(choices), solver_(budget) {
  for (const auto& [count, original] : choices.fields()) {
    const std::vector<Literal>& options =
        options_.emplace_back(count == 1 ? std::vector{kTrue} : solver_.fresh(count));
    solver_.add_exactly_one(options);
    for (Id option = 0; option < count; ++option)
      solver_.prefer(option == original ? options[option] : -options[option]);
  }
  for (const EdgeChoices::Edge& edge : choices.edges()) {
    changed_.push_back(edge.edge == kNone ? -options_[edge.output].back() : solver_.fresh());
    for (Id field = edge.output; field < edge.end; ++field) {
      solver_.add({changed_.back(), takes(field, choices.fields()[field].original)});
    }
  }
}

EdgeChoices::Selection EdgeFormula::selection() const {
  EdgeChoices::Selection chosen;
  for (const std::vector<Literal>& options : options_) {
    const auto found =
        std::ranges::find_if(options, [this](Literal option) { return solver_.value(option); });
    chosen.push_back(static_cast<Id>(found - options.begin()));
  }
  return chosen;
}

EdgeFormula::Progress EdgeFormula::start(std::size_t depth) const {
  Progress run{0, depth, std::vector(choices_.state_count(), kFalse),
               initial_symbolic_values(choices_.stepper().variables()),
               SymbolicStack(problem_.model.stack_symbols.size(), depth)};
  run.states[problem_.model.initial] = kTrue;
  return run;
}

// The constants come first, so that all steps share the gates that choose among them.
SymbolicValue EdgeFormula::assigned(SymbolicUpdate& update, const EdgeChoices::Slot& slot) {
  const std::vector<EdgeChoices::Statement>& statements = choices_.statements(slot.variable);
  SymbolicValue value = update.evaluate(statements[0].assignment.value);
  for (Id option = 1; option <= statements.size(); ++option) {
    const SymbolicValue other = option < statements.size()
                                    ? update.evaluate(statements[option].assignment.value)
                                    : SymbolicValue{update.value_of(slot.variable)};
    value = {circuit_.choose(takes(slot.field, option), other.bits, value.bits),
             circuit_.choose(takes(slot.field, option), other.defined, value.defined)};
  }
  return value;
}

sat::Bits EdgeFormula::symbol(Id field) {
  sat::Bits cell = SymbolicStack::cell(kNone);
  for (Id option = 0; option + 1 < options_[field].size(); ++option) {
    cell = circuit_.choose(takes(field, option), SymbolicStack::cell(option), cell);
  }
  return cell;
}

void EdgeFormula::add_step(Progress& run, Input input, Output output) {
  const Word& outputs = choices_.outputs(input);
  const auto answer = static_cast<Id>(std::ranges::find(outputs, output) - outputs.begin());
  const std::vector<Literal> next =
      choices_.state_count() == 1 ? std::vector{kTrue} : solver_.fresh(choices_.state_count());
  solver_.add_exactly_one(next);
  SymbolicValues values = run.values;
  std::vector<Literal> all;
  std::vector<Literal> popping;
  sat::Bits pushed = SymbolicStack::cell(kNone);
  for (const EdgeChoices::Edge& edge : choices_.edges()) {
    if (edge.input != input || run.states[edge.from] == kFalse) continue;
    SymbolicUpdate update(circuit_, choices_.stepper().variables(), run.values);
    update.require(edge.guard ? &*edge.guard : nullptr);
    if (update.possible() == kFalse) continue;
    for (const EdgeChoices::Slot& slot : edge.slots) update.assign(slot.variable, assigned(update, slot));
    const Literal pops = -options_[edge.pop].back();
    const Literal present = edge.edge == kNone ? -options_[edge.output].back() : kTrue;
    const Literal on_top = circuit_.either(-pops, circuit_.equal(run.stack.top(), symbol(edge.pop)));
    const Literal enabled =
        -circuit_.any(std::vector{-run.states[edge.from], -present, -update.possible(), -on_top});
    const Literal taken = problem_.deterministic ? enabled : circuit_.both(enabled, solver_.fresh());
    solver_.add({-taken, takes(edge.output, answer)});
    for (State to = 0; to < next.size(); ++to) solver_.add({-taken, -takes(edge.target, to), next[to]});
    update.apply_if(taken, values);
    popping.push_back(circuit_.both(taken, pops));
    pushed = circuit_.choose(taken, symbol(edge.push), pushed);
    all.push_back(taken);
  }
  solver_.add_exactly_one(all);
  run.states = next;
  run.values = std::move(values);
  run.stack.step(circuit_, circuit_.any(popping), pushed);
}

void EdgeFormula::require(std::size_t run, std::size_t steps) {
  Progress& progress = progress_.try_emplace(run, start(kFirstDepth)).first->second;
  if (progress.steps >= steps) progress = start(2 * progress.depth);
  for (; progress.steps < steps; ++progress.steps) {
    solver_.budget().check();
    add_step(progress, problem_.runs[run].inputs[progress.steps], problem_.runs[run].outputs[progress.steps]);
  }
}

}  // namespace misstep
