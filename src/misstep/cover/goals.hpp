#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "misstep/cover/cover.hpp"
#include "misstep/cover/planning/plan.hpp"
#include "misstep/model/hierarchy.hpp"
#include "misstep/spec/expression.hpp"

namespace misstep::cover {

/// How a condition is met, from the strongest: its own transition is taken; another one for the same input
/// is; the run is in the transition's source state. Only the strongest that any run allows counts. Until that
/// is known, colour `kWays * goal + way` is a goal met in one way.
enum Way : Id { kTaken, kInputGiven, kAtSource, kWays };

/// Numbers what a criterion asks of a hierarchy: the states or edges of each module in turn, and then the
/// conditions. The hierarchy must outlive this.
class Goals {
 public:
  Goals(const Hierarchy& hierarchy, Criterion criterion);

  [[nodiscard]] Criterion criterion() const { return criterion_; }
  [[nodiscard]] Id size() const { return first_.back() + 2 * static_cast<Id>(atoms_.size()); }
  /// The goal of a module's state, for that criterion, and otherwise of its edge.
  [[nodiscard]] Id of(Id module, Id index) const { return first_[module] + index; }

  /// Adds the colours that the guard of the edge with the goal `edge` meets when it is read under `values`.
  void add_conditions(Id edge, std::span<const Value> values, Way way, std::vector<Id>& met) const;
  [[nodiscard]] bool is_condition_of_superstate(Id goal) const;

  [[nodiscard]] Gap gap(Id goal, Gap::Reason reason) const;

 private:
  const Hierarchy& hierarchy_;
  Criterion criterion_;
  std::vector<Id> first_{0};        // by module
  std::vector<Id> first_atoms_{0};  // by goal of an edge
  std::vector<Expression> atoms_;
};

/// Why a goal is not covered, or nothing if it is.
using Fate = std::optional<Gap::Reason>;

struct Solution {
  Model model;              ///< if the tests are not over the one that was given
  std::vector<Word> tests;  ///< of edges
  Size size;
  Amount inputs = 0;
  Size bound;
  std::vector<Fate> fates;  ///< by goal
  Id configurations = 0;
};

[[nodiscard]] Wishes wishes_of(const CoverOptions& options);
[[nodiscard]] Cover result_of(Solution solution, const std::function<Gap(Id goal, Gap::Reason)>& gap,
                              const CoverOptions& options);
[[nodiscard]] Cover result_of(Solution solution, const Goals& goals, const CoverOptions& options);

}  // namespace misstep::cover
