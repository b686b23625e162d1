#pragma once

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "misstep/game/game.hpp"
#include "support/choices.hpp"

namespace misstep {

/// The testing games by brute force, straight from their definitions: the oracle for the solvers.
class Board {
 public:
  /// A state of the system, and those that the specification may be in: none once the tester has won.
  /// After an input that the specification leaves open, the state is `kNone`, and stays so.
  using Position = std::pair<State, StateSet>;
  using Positions = std::set<Position>;
  struct Move {
    Output output;
    Position to;

    [[nodiscard]] bool wins() const { return to.second.empty(); }
  };

  /// The two machines number their inputs and outputs alike.
  Board(Model specification, Model system)
      : specification_(std::move(specification)), system_(std::move(system)) {}

  [[nodiscard]] GameResult solve(const GameRules& rules) const {
    return solve_game(specification_, system_, rules);
  }
  [[nodiscard]] const Model& specification() const { return specification_; }
  [[nodiscard]] const Model& system() const { return system_; }
  [[nodiscard]] Position start() const { return {system_.initial, {specification_.initial}}; }
  /// `input` may be `Strategy::kReset`.
  [[nodiscard]] std::vector<Move> moves(const Position& from, Input input) const;

  /// The length of a shortest run that wins.
  [[nodiscard]] std::optional<Id> shortest_win() const;
  /// Every set of positions that a tester may face, if there are at most `most`.
  [[nodiscard]] std::optional<std::set<Positions>> beliefs(Tester tester, std::size_t most) const;
  /// The fewest steps in which the tester wins every play.
  [[nodiscard]] std::optional<Id> sure_steps(Tester tester, const std::set<Positions>& all) const;
  /// Yannakakis's test: some set of positions lets each win on a word that leads back into the set.
  [[nodiscard]] bool preset_wins_by_chance(const std::set<Positions>& all) const;
  [[nodiscard]] bool adaptive_wins_by_chance(std::set<Positions> alive) const;
  /// The best probability of a win, by trying every strategy.
  [[nodiscard]] double best_odds(const GameRules& rules) const;

  struct Score {
    double probability = 0;
    bool sure = false;
  };
  /// How `strategy` does in `steps` steps.
  [[nodiscard]] Score score(const Strategy& strategy, Id steps) const;
  /// Whether `strategy` can still win wherever it may come. It then wins with probability 1.
  [[nodiscard]] bool never_hopeless(const Strategy& strategy) const;

 private:
  using Masses = std::map<Position, double>;

  [[nodiscard]] Word inputs() const;
  /// What may follow without a win, by what the tester sees.
  [[nodiscard]] std::map<Output, Positions> seen_after(const Positions& from, Input input,
                                                       Tester tester) const;
  [[nodiscard]] double odds_from(const Masses& masses, Id steps, const GameRules& rules) const;

  Model specification_;
  Model system_;
};

/// Two machines of two or three states. In every fourth pair they are partial.
Board random_board(std::uint64_t seed);

}  // namespace misstep
