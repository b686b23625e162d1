#pragma once

#include <algorithm>
#include <compare>

#include "misstep/explain/edit_search.hpp"

namespace misstep {

/// Orders explanations of equal cost, the least first: by `EditRules::prefer`, and then those whose edits
/// come latest, since a monitor believes a trace for as long as it can.
struct Tie {
  std::uint64_t rank = 0;
  std::uint64_t earliness = 0;

  auto operator<=>(const Tie&) const = default;

  /// After one more edit, made when `left` events of the trace are still to come.
  [[nodiscard]] Tie after(EditOp op, std::size_t left, const EditRules& rules) const {
    const auto place = static_cast<std::uint64_t>(std::ranges::find(rules.prefer, op) - rules.prefer.begin());
    return {rank + place * *rules.price(op), earliness + left};
  }
};

/// The runs that a search has tried, as a tree of steps that share their beginnings.
class EditTrail {
 public:
  /// The run that extends `run` by an edit, by an input, by both or by neither. The empty run is `kNone`.
  Id extend(Id run, const std::optional<Edit>& edit, Input input) {
    if (!edit && input == kNone) return run;
    steps_.push_back({run, input, edit.value_or(Edit{})});
    return static_cast<Id>(steps_.size() - 1);
  }

  [[nodiscard]] Explanation explanation(Id run, std::uint64_t cost) const {
    Explanation found{.cost = cost};
    for (; run != kNone; run = steps_[run].before) {
      if (steps_[run].edit.event != kNone) found.edits.push_back(steps_[run].edit);
      if (steps_[run].input != kNone) found.inputs.push_back(steps_[run].input);
    }
    std::ranges::reverse(found.edits);
    std::ranges::reverse(found.inputs);
    return found;
  }

  [[nodiscard]] std::size_t bytes() const { return steps_.capacity() * sizeof(Step); }

 private:
  struct Step {
    Id before;
    Input input;
    Edit edit;
  };
  std::vector<Step> steps_;
};

}  // namespace misstep
