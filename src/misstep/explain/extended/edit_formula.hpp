#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "misstep/explain/edit_search.hpp"
#include "misstep/explain/extended/unrolled_machine.hpp"
#include "misstep/sat/minimiser.hpp"
#include "misstep/spec/model_space.hpp"

namespace misstep {

/// One trace against a model as it is written.
struct ModelProblem {
  const Stepper& stepper;
  const EdgeEvents& events;
  WordView trace;
  const SearchOptions& options;
  std::span<const Word> avoided;  ///< words of inputs or of events, as `options` says, that are not wanted
};

/// The corrections of a trace as a MaxSAT problem: an unrolled run, and a path through the table of edit
/// distance between its events and the trace's.
class EditFormula {
 public:
  struct Size {
    std::size_t slack = 0;         ///< how far insertions or deletions may get ahead of each other
    std::size_t silent_steps = 0;  ///< between two events
    std::size_t stack_depth = 0;   ///< as for `SymbolicStack`
  };

  /// Throws `OutOfBudget`.
  EditFormula(const ModelProblem& problem, const Size& size, const Budget& budget);

  [[nodiscard]] sat::Solver& solver() { return solver_; }
  [[nodiscard]] sat::Minimiser& minimiser() { return minimiser_; }
  /// At first the corrected trace need only be a run. This asks that the run can be finished, if the trace is
  /// a prefix; any other trace is held to that from the start.
  void require_finish();
  /// Whether the model has no run that is too long for the formula.
  [[nodiscard]] bool holds_all_runs() const { return turns_.back().step.empty(); }
  [[nodiscard]] std::size_t longest_run() const { return turns_.size() - 1; }

  /// That of the last solution, or nothing if its run relies on what the stack has forgotten.
  [[nodiscard]] std::optional<Explanation> explanation() const;

 private:
  using Literal = sat::Literal;

  // Silent steps, the chance to end, and then one event of the corrected trace.
  struct Turn {
    std::vector<UnrolledMachine::Step> silent;
    Literal accepts;
    Literal ends;
    UnrolledMachine::Step step;
    std::map<Id, Literal> shows;  // by event
    Literal edited = sat::kFalse;
    Literal inserted = sat::kFalse;
    Literal substituted = sat::kFalse;
  };

  void add_turn(UnrolledMachine& machine, std::size_t silent_steps);
  void add_prices(Turn& turn);
  void tie_edits_to_events(std::size_t count, std::size_t slack);
  void add_alignment(std::size_t slack);
  void avoid(const Word& word);
  [[nodiscard]] Id chosen(const UnrolledMachine::Step& step) const;
  [[nodiscard]] bool is_real_run(std::size_t length) const;

  ModelProblem problem_;
  sat::Solver solver_;
  sat::Circuit circuit_{solver_};
  sat::Minimiser minimiser_{solver_};
  std::vector<Turn> turns_;
  std::vector<Literal> deleted_;  // by event of the trace, and one more that is false
};

}  // namespace misstep
