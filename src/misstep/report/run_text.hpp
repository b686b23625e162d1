#pragma once

#include <span>
#include <string>

namespace misstep {

/// "coin / beep,  push / tea", safe for a terminal. Without outputs: "coin,  push".
[[nodiscard]] std::string run_text(std::span<const std::string> inputs,
                                   std::span<const std::string> outputs = {});

/// The same for the last sixty steps of a run with outputs, after a count of the others.
[[nodiscard]] std::string run_ending(std::span<const std::string> inputs,
                                     std::span<const std::string> outputs);

/// "tea", "tea or coffee", "tea, coffee or soup", safe for a terminal.
[[nodiscard]] std::string alternatives_text(std::span<const std::string> names);

}  // namespace misstep
