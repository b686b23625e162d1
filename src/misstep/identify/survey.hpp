#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

/// Something in a model that would surprise a tester.
struct Remark {
  std::string kind;  ///< "unreachable", "equivalent", "inseparable", "missing", "doubled", "choice" or "dead"
  Location where;
  std::string text;
};

/// What can be said of a model by looking at it.
struct Survey {
  /// The most remarks of one kind that are spelled out.
  static constexpr std::size_t kMostRemarks = 20;

  bool deterministic = false;
  bool complete = false;  ///< every state has every input
  /// No state is unreachable and no two are equivalent. Not decided for a nondeterministic model.
  std::optional<bool> minimal;
  bool strongly_connected = false;
  std::vector<Remark> remarks;
  std::size_t more_remarks = 0;
};

/// `model` has no variables, stack or modules. O(m log n), but pairs are searched for a small partial model.
[[nodiscard]] Survey survey(const Model& model, const Budget& budget = Budget());

/// Of the remarks, those on where no test goes: unreachable states, and states that have no transition.
/// States `at_bound` only seem to have none, since the model was cut off there.
[[nodiscard]] std::vector<Remark> blind_spots(const Model& model, const std::function<bool(State)>& at_bound);

}  // namespace misstep
