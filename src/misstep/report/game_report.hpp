#pragma once

#include <optional>
#include <string>

#include "misstep/game/play.hpp"

namespace misstep {

/// What `misstep game` prints, with the play on a box if there was one.
[[nodiscard]] std::string game_text(const GameResult& result, const std::optional<Play>& play = {});
[[nodiscard]] std::string game_json(const GameResult& result, const std::optional<Play>& play = {});

/// The strategy as DOT. Of a large one the start is drawn, and the cuts are marked.
[[nodiscard]] std::string strategy_drawing(const GameResult& result);

}  // namespace misstep
