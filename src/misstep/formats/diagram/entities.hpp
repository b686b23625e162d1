#pragma once

#include <string>
#include <string_view>

namespace misstep {

/// The character, in UTF-8, that HTML writes as `&CODE;`: the code is "amp", "#949" or "#x3b5". Empty if
/// there is none.
[[nodiscard]] std::string html_entity(std::string_view code);

/// Longer than any such code.
inline constexpr std::size_t kMaxEntityCode = 12;

}  // namespace misstep
