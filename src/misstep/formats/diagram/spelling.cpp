#include "misstep/formats/diagram/spelling.hpp"

#include <algorithm>

namespace misstep {

bool is_slip_for(std::string_view text, std::string_view word) {
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(text, word).in1 - text.begin());
  const auto after = [same](std::string_view all, std::size_t skipped) {
    return all.substr(std::min(same + skipped, all.size()));
  };
  const bool swapped = same + 1 < std::min(text.size(), word.size()) && text[same] == word[same + 1] &&
                       text[same + 1] == word[same] && after(text, 2) == after(word, 2);
  if (swapped || (text.starts_with(word) && text.substr(word.size()) == "s")) return true;
  return word.size() > 3 && text != word &&
         (after(text, 1) == after(word, 1) || after(text, 1) == after(word, 0) ||
          after(text, 0) == after(word, 1));
}

}  // namespace misstep
