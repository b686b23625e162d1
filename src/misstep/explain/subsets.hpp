#pragma once

#include "misstep/base/word_table.hpp"
#include "misstep/explain/flat_map.hpp"
#include "misstep/explain/liveness.hpp"

namespace misstep {

/// The subset construction, on demand: numbers the sets of states that words lead to. The empty set is
/// `kNone`. Throws `OutOfBudget` at a set of more than `kMaxStates`.
class Subsets {
 public:
  static constexpr std::size_t kMaxStates = 200'000;

  explicit Subsets(StateSpace& space) : space_(space), liveness_(space) {}

  [[nodiscard]] Id start();
  /// The set of `states`, and of those that silent moves lead to.
  [[nodiscard]] Id set_of(WordView states);
  [[nodiscard]] Id after(Id set, Id event) {
    const Id* const known = next_.find(pair_key(set, event));
    return known != nullptr ? *known : compute(set, event);
  }
  /// Follows `word`. To bound its memory it may renumber the sets, so that only the result stays valid.
  [[nodiscard]] Id after(Id set, WordView word, const Budget& budget);

  [[nodiscard]] bool may_end(Id set, bool prefix, const Budget& budget);
  [[nodiscard]] bool accepts(WordView word, bool prefix, const Budget& budget) {
    return may_end(after(start(), word, budget), prefix, budget);
  }
  /// The events after which a trace could still be finished, in order.
  [[nodiscard]] Word expected(Id set, const Budget& budget);

  /// Whether the tables have grown so large that `keep_only` should be called.
  [[nodiscard]] bool crowded() const { return sets_.bytes() + next_.bytes() > room_; }
  /// Forgets all sets but these, and gives them new numbers.
  void keep_only(std::span<Id* const> sets);

  [[nodiscard]] std::size_t bytes() const { return sets_.bytes() + next_.bytes() + space_.bytes(); }

 private:
  Id compute(Id set, Id event);
  void include(State state);
  Id add_closure();

  StateSpace& space_;
  Liveness liveness_;
  WordTable sets_;
  FlatMap<Id> next_;
  std::size_t room_ = std::size_t{64} << 20;
  Id start_ = kNone;
  Word members_;
  std::vector<bool> included_;
  std::vector<StateSpace::Move> moves_;
};

}  // namespace misstep
