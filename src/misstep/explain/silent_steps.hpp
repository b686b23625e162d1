#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "misstep/explain/edit_search.hpp"
#include "misstep/explain/liveness.hpp"
#include "misstep/spec/specification.hpp"

namespace misstep {

/// A step of a run through a specification.
struct NamedStep {
  Id event = kNone;
  std::string silent;  ///< if there is no event: the name of the transition
};

/// Finds the silent transitions that a run takes, which the searches do not keep.
class SilentSteps {
 public:
  /// Throws `UsageError` unless `specification`, which must outlive this, is a net or a plain acceptor.
  SilentSteps(const Specification& specification, const EditRules& rules);

  /// A run that shows `word`, which must conform. It has few silent steps, but not always the fewest. Throws
  /// `OutOfBudget` after `max_work` moves.
  [[nodiscard]] std::vector<NamedStep> run_of(WordView word, std::uint64_t max_work, const Budget& budget);

 private:
  std::function<std::string(State, State)> name_;
  std::unique_ptr<StateSpace> space_;
  Liveness liveness_;
  Word first_;
  bool prefix_;
};

}  // namespace misstep
