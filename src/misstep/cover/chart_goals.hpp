#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "misstep/cover/cover.hpp"
#include "misstep/statechart/interpreter.hpp"

namespace misstep::cover {

/// Numbers what a criterion asks of a chart, which must outlive this. An arrow from `[*]` is no goal, unless
/// it is one of several. A guard in JavaScript is one condition.
class ChartGoals {
 public:
  ChartGoals(const Statechart& chart, Criterion criterion);

  [[nodiscard]] Id size() const { return static_cast<Id>(gaps_.size()); }
  /// The goals that `step` meets. For conditions, it must have been made with `Guards::kNoted`.
  [[nodiscard]] std::vector<Id> met_by(const ChartStep& step) const;
  [[nodiscard]] Gap gap(Id goal, Gap::Reason reason) const;

 private:
  struct Conditions {
    Id first = kNone;  ///< each atom has a goal for false, and then one for true
    std::vector<Expression> atoms;
  };

  Id add(Gap gap);
  void add_conditions(const Statechart::Arrow& arrow, Gap gap);

  const Statechart& chart_;
  std::vector<Gap> gaps_;  // by goal
  std::vector<Id> of_node_;
  std::vector<Id> of_arrow_;
  std::unordered_map<const std::string*, Conditions> of_guard_;
};

}  // namespace misstep::cover
