#pragma once

#include <cstdint>
#include <optional>

#include "misstep/game/beliefs.hpp"
#include "misstep/game/inclusion.hpp"

// The testing games of Yannakakis, "Testing, optimization, and games" (2004). Both machines are known. The
// tester gives inputs, the system makes its choices, and the tester wins on seeing a run that the
// specification cannot make.

namespace misstep {

enum class SystemPlayer {
  kAdversarial,  ///< hides its fault if it can; the tester must win every play
  kRandom,       ///< chooses by chance; the tester must win with probability 1
};

inline constexpr Id kMaxHorizon = 100'000;

struct GameRules {
  SystemPlayer system = SystemPlayer::kRandom;
  Tester tester = Tester::kAdaptive;
  bool reset = false;         ///< the tester may reset the system, which counts as a step
  std::optional<Id> horizon;  ///< the tester must win within this many steps
  /// How long to look for better odds within the horizon: see `best_odds`.
  std::uint64_t max_work = 5'000'000;
};

struct GameResult {
  GameRules rules;
  Alphabets names;
  Model specification;  ///< laid out
  /// If a counter has no bound: the values to which play was held. A win is real, but none is proved the
  /// best.
  std::string cut_off;
  /// What the system can do wrong if it helps. Without one, no tester wins.
  std::optional<ForbiddenRun> violation;
  bool tester_wins = false;
  /// Wins if `tester_wins`. With a horizon it is otherwise the likeliest to, and it has no node if none can.
  Strategy strategy;

  std::optional<Id> steps;  ///< within which the strategy wins every play, if it does
  Id lower_bound = 0;       ///< on `steps`, for any strategy

  double probability = 0;  ///< with a horizon: that the strategy wins
  double upper_bound = 0;  ///< on `probability`, for any strategy
  bool optimal = false;    ///< `steps`, or else `probability`, is the best

  std::optional<double> chance_per_try;  ///< for a strategy that repeats one word and a reset

  /// Whether the strategy ignores outputs, so that `lasso_of` spells it.
  [[nodiscard]] bool preset() const { return rules.tester == Tester::kPreset || chance_per_try; }
};

/// Decides the game on two models as they were read. Probabilities are those of a system that picks evenly
/// among its distinct transitions; verdicts hold for any probabilities.
///
/// The adaptive games take polynomial time for observable machines, in which an input and an output decide
/// the next state. The others can take exponential time, so the board is explored in growing parts, and an
/// early win is found early. Throws `OutOfBudget`, and `NoVerdict` if there is no win within a bound on a
/// counter.
[[nodiscard]] GameResult solve_game(const Model& specification, const Model& system, const GameRules& rules,
                                    const Budget& budget = Budget());

}  // namespace misstep
