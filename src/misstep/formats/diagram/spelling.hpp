#pragma once

#include <string_view>

namespace misstep {

/// Whether `text` is `word` with one letter added, dropped, replaced or swapped with the next. Too many
/// names are that near to a short word, as Graphviz's `pos` is to `pop`, so there only a swap counts.
[[nodiscard]] bool is_slip_for(std::string_view text, std::string_view word);

}  // namespace misstep
