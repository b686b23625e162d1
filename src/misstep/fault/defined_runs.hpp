#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/fault/mutants.hpp"

namespace misstep {

/// What one mutant does on the words that may be sent: its product with the model's table. Without faults,
/// that is the table again.
class DefinedRuns {
 public:
  /// Whether a run ends with this step.
  using EndsRun = std::function<bool(const Mutants::Step&)>;

  /// `mutants` must outlive this. Throws `OutOfBudget`,
  /// also if the product is far larger than the table.
  DefinedRuns(Mutants& mutants, Faults faults, const Mealy& model, const Budget& budget,
              const EndsRun& ends_run = {});

  [[nodiscard]] Mutants& mutants() const { return mutants_; }
  [[nodiscard]] const Faults& faults() const { return faults_; }
  /// Its states are numbered breadth first, and its outputs are those of `mutants()`.
  [[nodiscard]] const Mealy& table() const { return table_; }
  /// The inputs that `state` defines.
  [[nodiscard]] const Word& inputs(State state) const { return inputs_[state]; }
  [[nodiscard]] Id configuration(State state) const { return configurations_[state]; }
  [[nodiscard]] Mutants::Step step(State state, Input input) const {
    return mutants_.step(faults_, configurations_[state], input);
  }
  /// Whether the mutant leaves this step open, though the model does not.
  [[nodiscard]] bool is_open(State state, Input input) const {
    return open_[std::size_t{state} * table_.input_count() + input];
  }
  /// The length of a shortest word that ends in such a step, or `kNone`.
  [[nodiscard]] Id way_to_open_step() const;

 private:
  Mutants& mutants_;
  Faults faults_;
  Mealy table_;
  std::vector<Word> inputs_;
  Word configurations_;
  std::vector<bool> open_;
};

}  // namespace misstep
