#pragma once

#include <string>
#include <string_view>

namespace misstep {

enum class Colour { kBold, kFaint, kRed, kGreen, kYellow };

/// Colours are off until this turns them on.
void use_colour(bool value);
[[nodiscard]] std::string paint(Colour colour, std::string_view text);

}  // namespace misstep
