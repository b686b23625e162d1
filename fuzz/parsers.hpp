#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace misstep::fuzz {

/// Reads the bytes of a file. Where the format has a writer, throws `std::logic_error` if what that writes
/// does not read back.
using Parser = std::function<void(std::string_view bytes)>;

/// Each is named as its folder in fuzz/inputs.
[[nodiscard]] const std::map<std::string, Parser>& parsers();

/// Whether `parser` takes `bytes`, or else refuses them as the user's mistake. Any exception is a fault.
bool accepts(const Parser& parser, std::string_view bytes);

}  // namespace misstep::fuzz
