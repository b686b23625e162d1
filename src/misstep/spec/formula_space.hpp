#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "misstep/spec/progression.hpp"

namespace misstep {

/// The name of the event that stands for all that a formula does not name.
inline constexpr std::string_view kOtherEvent = "<other>";

/// The space of a formula over finite traces: the product of its conjuncts' spaces, which are also its views.
/// Deterministic. Its events are the formula's and then `kOtherEvent`.
class FormulaSpace final : public StateSpace {
 public:
  explicit FormulaSpace(const Formula& formula);
  /// The space of the `chosen` conjuncts alone.
  FormulaSpace(const Formula& formula, std::span<const Id> chosen);

  [[nodiscard]] const Names& events() const override { return events_; }
  [[nodiscard]] Id other_event() const override { return events_.size() - 1; }
  [[nodiscard]] State start() override { return states_.add(Word(parts_.size(), 0)); }
  void moves(State state, std::vector<Move>& moves) override;
  [[nodiscard]] bool accepting(State state) override;
  [[nodiscard]] std::size_t bytes() const override;

  [[nodiscard]] Id view_count() override { return static_cast<Id>(parts_.size()); }
  [[nodiscard]] Progression& view(Id view) override { return *parts_[view]; }
  [[nodiscard]] State seen_in(Id view, State state) override { return states_[state][view]; }
  /// The state whose views are in `parts`.
  [[nodiscard]] State state_of(WordView parts) { return states_.add(parts); }

 private:
  Names events_;
  std::vector<std::unique_ptr<Progression>> parts_;
  WordTable states_;
};

}  // namespace misstep
