#include "misstep/report/page.hpp"

#include <fmt/core.h>

#include "misstep/base/text.hpp"

namespace misstep {

void Page::heading(Colour colour, std::string_view word, std::string_view text) {
  text_ += fmt::format("{}{}{}\n", paint(colour, word),
                       std::string(word.size() < 5 ? 6 - word.size() : 1, ' '), text);
}

void Page::line(std::string_view text) {
  for (const std::string_view part : split(text, '\n')) text_ += fmt::format("      {}\n", printable(part));
}

}  // namespace misstep
