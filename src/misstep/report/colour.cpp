#include "misstep/report/colour.hpp"

#include <fmt/core.h>

#include <array>
#include <atomic>

namespace misstep {
namespace {

std::atomic<bool> colour_wanted{false};

}  // namespace

void use_colour(bool value) { colour_wanted = value; }

std::string paint(Colour colour, std::string_view text) {
  constexpr std::array<std::string_view, 5> kCodes = {"1", "2", "1;31", "1;32", "1;33"};
  if (!colour_wanted) return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", kCodes[static_cast<std::size_t>(colour)], text);
}

}  // namespace misstep
