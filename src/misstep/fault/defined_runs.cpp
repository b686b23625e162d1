#include "misstep/fault/defined_runs.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/word_table.hpp"

namespace misstep {

DefinedRuns::DefinedRuns(Mutants& mutants, Faults faults, const Mealy& model, const Budget& budget,
                         const EndsRun& ends_run)
    : mutants_(mutants), faults_(std::move(faults)), table_(0, model.input_count()) {
  const std::size_t most_states = 100'000 + std::size_t{20} * model.state_count();
  WordTable pairs;  // a state of the model, or none once the run has ended, and a configuration
  pairs.add(std::array{model.initial(), mutants.start(faults_)});
  for (State state = 0; state < pairs.size(); ++state) {
    budget.check();
    if (state > most_states) throw OutOfBudget("the changed model has too many states to be tested");
    const State place = pairs[state][0];
    configurations_.push_back(pairs[state][1]);
    table_.add_state();
    inputs_.emplace_back();
    open_.resize(open_.size() + model.input_count());
    for (Input input = 0; input < model.input_count() && place != kNone; ++input) {
      const State next = model.move(place, input).to;
      if (next == kNone) continue;
      const Mutants::Step taken = step(state, input);
      table_.set(state, input,
                 {taken.output, pairs.add(std::array{ends_run && ends_run(taken) ? kNone : next, taken.to})});
      inputs_.back().push_back(input);
      open_[std::size_t{state} * model.input_count() + input] = taken.open;
    }
  }
}

Id DefinedRuns::way_to_open_step() const {
  const auto cell = static_cast<std::size_t>(std::find(open_.begin(), open_.end(), true) - open_.begin());
  return cell == open_.size() ? kNone
                              : AccessTree(table_).depth(static_cast<State>(cell / table_.input_count())) + 1;
}

}  // namespace misstep
