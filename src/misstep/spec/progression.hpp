#pragma once

#include <map>
#include <utility>
#include <vector>

#include "misstep/base/word_table.hpp"
#include "misstep/spec/formula.hpp"
#include "misstep/spec/state_space.hpp"

namespace misstep {

/// The deterministic space of one subformula, read over finite traces. A state is what the rest of the trace
/// still owes, in disjunctive normal form: Bacchus and Kabanza, "Using temporal logics to express search
/// control knowledge for planning" (2000). On the empty trace `G p` and `!a` hold; `F p`, `X p` and `a` do
/// not.
class Progression final : public StateSpace {
 public:
  /// The most alternatives that one state may hold.
  static constexpr std::size_t kMaxAlternatives = 4096;

  /// `events` are the formula's and then one for all others. They must outlive the space.
  Progression(const Formula& formula, Id root, const Names& events);

  [[nodiscard]] const Names& events() const override { return events_; }
  [[nodiscard]] Id other_event() const override { return events_.size() - 1; }
  [[nodiscard]] State start() override { return 0; }
  void moves(State state, std::vector<Move>& moves) override;
  [[nodiscard]] bool accepting(State state) override { return accepting_[state]; }
  [[nodiscard]] std::size_t bytes() const override { return states_.bytes() + next_.size() * sizeof(State); }

  /// Where `event` leads, or `kNone` if it breaks the formula outright.
  [[nodiscard]] State after(State state, Id event);
  /// The events that the subformula names.
  [[nodiscard]] const std::vector<Id>& named() const { return named_; }

 private:
  enum class Kind { kTrue, kFalse, kIs, kIsNot, kAnd, kOr, kNext, kWeakNext, kUntil, kRelease };
  /// A subformula in negation normal form.
  struct Term {
    Kind kind;
    Id left;
    Id right;
    bool holds_at_end;
  };
  /// Alternatives, each a sorted set of terms that must all hold.
  using Debt = std::vector<Word>;

  Id term(Kind kind, Id left = kNone, Id right = kNone);
  Id normal_form(const Formula& formula, Id node, bool negated);
  const Debt& progress(Id term, Id event);
  State add_state(const Debt& debt);

  const Names& events_;
  std::vector<Id> named_;
  std::vector<Term> terms_;
  WordTable term_numbers_;
  std::map<std::pair<Id, bool>, Id> normal_forms_;
  std::map<std::pair<Id, Id>, Debt> progressed_;
  WordTable states_;  // the alternatives, each ended by kNone
  std::vector<bool> accepting_;
  std::vector<Id> column_;  // by event: its place in `named_`, or one past it
  std::vector<State> next_;
};

}  // namespace misstep
