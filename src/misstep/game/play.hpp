#pragma once

#include <cstdint>
#include <vector>

#include "misstep/box/box.hpp"
#include "misstep/game/game.hpp"

namespace misstep {

/// What happened when a strategy was played on a real system.
struct Play {
  enum class End {
    kWon,      ///< the last output is one that the specification cannot give
    kStopped,  ///< the strategy has no next step
    kOutOfSteps,
    kOutOfTime,
  };

  End end = End::kStopped;
  Run run;                      ///< since the last reset
  std::vector<Output> allowed;  ///< if won: in place of the last output
  Names outputs;                ///< the game's, and then those that only the box gave
  std::uint64_t tests = 0;
  std::uint64_t inputs = 0;
};

/// Plays the strategy of `game` for at most `max_steps` steps. `box` must be opened with the inputs of
/// its specification, by which alone its outputs are judged. Inputs that it leaves open are never sent.
[[nodiscard]] Play play_game(const GameResult& game, Box& box, std::uint64_t max_steps,
                             const Budget& budget = Budget());

}  // namespace misstep
