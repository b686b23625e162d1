#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "misstep/repair/edge_choices.hpp"
#include "misstep/spec/symbolic.hpp"

namespace misstep {

/// Says that a machine whose edges are unknown, within `EdgeChoices`, gives the beginnings of some runs.
/// Each step is a circuit over the state, the variables and the top of the stack, with every edge for its
/// input.
class EdgeFormula {
 public:
  using Literal = sat::Literal;

  /// The arguments must outlive this. This and `require` throw `OutOfBudget`.
  EdgeFormula(const EdgeProblem& problem, const EdgeChoices& choices, const Budget& budget);

  [[nodiscard]] sat::Solver& solver() { return solver_; }
  /// By edge of the choices: holds if it is changed or added.
  [[nodiscard]] const std::vector<Literal>& changed() const { return changed_; }
  [[nodiscard]] Literal takes(Id field, Id option) const { return options_[field][option]; }
  /// That of the solver's last solution.
  [[nodiscard]] EdgeChoices::Selection selection() const;

  /// Requires the first `steps` steps of a run. If they were required before, a solution must have relied on
  /// what the stack forgot, so they are laid out again with more of it.
  void require(std::size_t run, std::size_t steps);

 private:
  // Where a run is after the steps that are laid out.
  struct Progress {
    std::size_t steps;
    std::size_t depth;
    std::vector<Literal> states;
    SymbolicValues values;
    SymbolicStack stack;
  };

  [[nodiscard]] Progress start(std::size_t depth) const;
  [[nodiscard]] SymbolicValue assigned(SymbolicUpdate& update, const EdgeChoices::Slot& slot);
  [[nodiscard]] sat::Bits symbol(Id field);
  void add_step(Progress& run, Input input, Output output);

  EdgeProblem problem_;
  const EdgeChoices& choices_;
  sat::Solver solver_;
  sat::Circuit circuit_{solver_};
  std::vector<std::vector<Literal>> options_;  // by field
  std::vector<Literal> changed_;
  std::map<std::size_t, Progress> progress_;  // by run
};

}  // namespace misstep
