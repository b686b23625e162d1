#pragma once

#include <cstddef>
#include <vector>

#include "misstep/model/word.hpp"

namespace misstep {

/// A deterministic machine with outputs, as a flat table without names. It may be partial.
class Mealy {
 public:
  struct Move {
    Output output = kNone;
    State to = kNone;

    bool operator==(const Move&) const = default;
    [[nodiscard]] bool defined() const { return to != kNone; }
  };

  Mealy() = default;
  /// A machine with no transition defined, starting in state 0.
  Mealy(Id states, Id inputs) : states_(states), inputs_(inputs), moves_(std::size_t{states} * inputs) {}

  bool operator==(const Mealy&) const = default;

  [[nodiscard]] Id state_count() const { return states_; }
  [[nodiscard]] Id input_count() const { return inputs_; }
  /// One more than the largest output. Scans the table.
  [[nodiscard]] Id output_count() const;
  [[nodiscard]] State initial() const { return initial_; }
  [[nodiscard]] const Move& move(State from, Input input) const {
    return moves_[std::size_t{from} * inputs_ + input];
  }
  [[nodiscard]] bool complete() const;

  void set_initial(State state) { initial_ = state; }
  void set(State from, Input input, Move move) { moves_[std::size_t{from} * inputs_ + input] = move; }
  State add_state();

  /// The outputs for `word`, as far as it is defined.
  [[nodiscard]] Word run(State from, WordView word) const;
  [[nodiscard]] Word run(WordView word) const { return run(initial_, word); }
  /// Where `word` leads, or `kNone` if it is not defined.
  [[nodiscard]] State after(State from, WordView word) const;
  [[nodiscard]] State after(WordView word) const { return after(initial_, word); }

 private:
  Id states_ = 0;
  Id inputs_ = 0;
  State initial_ = 0;
  std::vector<Move> moves_;
};

/// What one transition must do instead.
struct Change {
  State state = kNone;
  Input input = kNone;
  Mealy::Move move;

  bool operator==(const Change&) const = default;
};

/// `machine` after `changes`. States that they name beyond its own are added.
[[nodiscard]] Mealy changed(Mealy machine, std::span<const Change> changes);

/// A shortest word to every state that can be reached: a breadth-first tree.
class AccessTree {
 public:
  AccessTree(const Mealy& machine, State root);
  explicit AccessTree(const Mealy& machine) : AccessTree(machine, machine.initial()) {}

  /// The states that can be reached, nearest first.
  [[nodiscard]] const std::vector<State>& order() const { return order_; }
  [[nodiscard]] bool reaches(State state) const { return links_[state].depth != kNone; }
  [[nodiscard]] Id depth(State state) const { return links_[state].depth; }
  [[nodiscard]] State parent(State state) const { return links_[state].parent; }
  /// The last input of `word(state)`.
  [[nodiscard]] Input input(State state) const { return links_[state].input; }
  [[nodiscard]] Word word(State state) const;

 private:
  struct Link {
    State parent = kNone;
    Input input = kNone;
    Id depth = kNone;
  };
  std::vector<Link> links_;
  std::vector<State> order_;
};

/// The part of `machine` that can be reached, numbered as in `AccessTree::order`.
[[nodiscard]] Mealy reachable_part(const Mealy& machine);

}  // namespace misstep
