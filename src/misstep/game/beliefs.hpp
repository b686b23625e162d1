#pragma once

#include <functional>
#include <span>
#include <vector>

#include "misstep/base/word_table.hpp"
#include "misstep/game/arena.hpp"
#include "misstep/game/strategy.hpp"
#include "misstep/model/arcs_into.hpp"

namespace misstep {

enum class Tester {
  kPreset,    ///< fixes its inputs beforehand
  kAdaptive,  ///< may choose them by the outputs so far
};

/// The game as the tester sees it. A belief is the set of positions that play may be in, if it is not yet
/// won; the first holds `Arena::kStart`. A preset tester is one to whom all outputs look alike. Against an
/// observable system, each belief of an adaptive tester is one position.
class Beliefs {
 public:
  /// An input at a belief that cannot lead to a position from which the game is lost.
  struct Choice {
    Id belief = kNone;
    Input input = kNone;
    std::size_t first_branch = 0;
    Id branch_count = 0;  ///< 0 if the input surely wins
  };

  /// Beliefs beyond the first `most` get no choices. Keeps a reference to `arena`. Throws `OutOfBudget`.
  Beliefs(const Arena& arena, Tester tester, Id most, const Budget& budget);

  [[nodiscard]] const Arena& arena() const { return arena_; }
  [[nodiscard]] Id size() const { return sets_.size(); }
  /// Sorted.
  [[nodiscard]] WordView positions(Id belief) const { return sets_[belief]; }
  [[nodiscard]] const std::vector<Choice>& choices() const { return choices_; }
  /// The beliefs that may follow, by what the tester sees.
  [[nodiscard]] std::span<const Strategy::Branch> branches(const Choice& choice) const {
    return std::span(branches_).subspan(choice.first_branch, choice.branch_count);
  }
  /// What the tester sees of `outcome`.
  [[nodiscard]] Output seen(const Arena::Outcome& outcome) const {
    return tester_ == Tester::kAdaptive ? outcome.output : kNone;
  }
  /// The numbers of the choices that may lead to each belief, once for each branch.
  [[nodiscard]] ArcsInto<Id> choices_into() const;
  /// The node that makes `choice`. `next` numbers the node that follows each branch.
  [[nodiscard]] Strategy::Node node_for(const Choice& choice,
                                        const std::function<Id(const Strategy::Branch&)>& next) const;
  /// Plays of this many steps stay within what was explored, here and in the arena. `kNone` if all was.
  [[nodiscard]] Id explored_depth() const { return explored_depth_; }

 private:
  void add_choice(Id belief, Input input);

  const Arena& arena_;
  Tester tester_;
  WordTable sets_;
  std::vector<Choice> choices_;
  std::vector<Strategy::Branch> branches_;
  Id explored_depth_;
};

}  // namespace misstep
