#pragma once

#include <string>
#include <string_view>

#include "misstep/report/colour.hpp"

namespace misstep {

/// A verdict for a terminal: paragraphs, each under a heading of one word.
class Page {
 public:
  /// `text` must be printable already.
  void heading(Colour colour, std::string_view word, std::string_view text);
  /// Indented, and made printable. `text` may hold several lines.
  void line(std::string_view text);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace misstep
