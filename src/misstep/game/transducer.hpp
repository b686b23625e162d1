#pragma once

#include <compare>
#include <span>
#include <vector>

#include "misstep/model/model.hpp"

namespace misstep {

/// The names of inputs and outputs that several machines share.
struct Alphabets {
  Names inputs;
  Names outputs;
};

/// A finite machine that may have choices and leave inputs open, as sorted lists of moves without repeats.
class Transducer {
 public:
  struct Move {
    Input input = kNone;  ///< `kNone` on a silent edge
    Output output = 0;    ///< 0 in an acceptor
    State to = kNone;

    auto operator<=>(const Move&) const = default;
  };
  using Moves = std::span<const Move>;

  /// `model` must be plain: no variables, stack or modules. States keep their numbers. Inputs and outputs get
  /// theirs from `names`, to which new ones are added, so the first machine keeps those too.
  Transducer(const Model& model, Alphabets& names);

  [[nodiscard]] Id state_count() const { return static_cast<Id>(accepting_.size()); }
  [[nodiscard]] State initial() const { return initial_; }
  [[nodiscard]] bool is_acceptor() const { return is_acceptor_; }
  [[nodiscard]] bool accepting(State state) const { return accepting_[state]; }
  [[nodiscard]] bool deterministic() const;

  [[nodiscard]] Moves moves(State state) const {
    return Moves(moves_).subspan(first_[state], first_[state + 1] - first_[state]);
  }
  /// The place of one of this machine's moves among all of them, and back.
  [[nodiscard]] Id number_of(const Move& move) const { return static_cast<Id>(&move - moves_.data()); }
  [[nodiscard]] const Move& move_numbered(Id number) const { return moves_[number]; }

 private:
  std::vector<Id> first_;
  std::vector<Move> moves_;
  std::vector<bool> accepting_;
  State initial_;
  bool is_acceptor_;
};

/// Those of the sorted `moves` that take `input`.
[[nodiscard]] Transducer::Moves on_input(Transducer::Moves moves, Input input);
/// The sorted `moves`, in one piece for each input.
[[nodiscard]] std::vector<Transducer::Moves> by_input(Transducer::Moves moves);

}  // namespace misstep
