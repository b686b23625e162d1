#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/mealy.hpp"

namespace misstep {

/// Lee and Yannakakis's splitting tree. An input is valid for a set of states if all define it, and no two
/// answer it alike and go to one state. Blocks are split, largest first, by words of valid inputs only.
class LeeYannakakisTree {
 public:
  /// Keeps a reference to `machine`. Throws `OutOfBudget`.
  LeeYannakakisTree(const Mealy& machine, const Budget& budget);

  /// The first input of a valid word that splits `states`, or `kNone` if the tree holds none. Asking again
  /// for the states reached gives the rest of such a word.
  [[nodiscard]] Input next_input(std::span<const State> states);
  /// A block that no valid word splits; empty if every block was split down to single states.
  [[nodiscard]] const std::vector<State>& stuck() const { return stuck_; }

 private:
  // The states of a block are consecutive in `order_`, and so are those of each of its parts.
  struct Block {
    Id begin = 0;
    Id end = 0;
    Id parent = kNone;
    Input input = kNone;  // starts the word that splits it
    Id length = 0;        // of that word

    [[nodiscard]] Id size() const { return end - begin; }
  };
  struct Split;

  void find_twins();
  [[nodiscard]] std::span<const State> states_of(Id block) const;
  [[nodiscard]] bool valid(std::span<const State> states, Input input);
  [[nodiscard]] Input most_telling_input(std::span<const State> states);
  [[nodiscard]] Id block_around(std::span<const State> states, Input input) const;
  void split_together(const std::vector<Id>& blocks, const Budget& budget);
  void split(const Split& how);

  const Mealy& machine_;
  std::vector<State> twin_;  // by input and state: the least state with the same move, or kNone
  std::vector<State> order_;
  std::vector<Id> position_;
  std::vector<Id> leaf_;
  std::vector<Block> blocks_;
  std::vector<State> stuck_;
  std::vector<std::uint64_t> seen_;
  std::uint64_t stamp_ = 0;
  std::vector<Id> tally_;  // by output; zero between uses
};

}  // namespace misstep
