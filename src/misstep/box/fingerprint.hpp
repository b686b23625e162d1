#pragma once

#include <string>

#include "misstep/box/open_box.hpp"

namespace misstep {

/// Sixteen hexadecimal digits that change when the system does, for caches and checkpoints. They cover the
/// command's words, the contents of its program and of the files that its words name (but for logs and
/// databases, which a run itself changes), the adapter with its commands, the address and the way to reset.
/// They cannot cover libraries that a program loads, or a server that runs already.
[[nodiscard]] std::string box_fingerprint(const BoxOptions& options);

}  // namespace misstep
