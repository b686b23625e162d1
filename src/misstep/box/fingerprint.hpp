#pragma once

#include <memory>
#include <string>

#include "misstep/box/open_box.hpp"

// The two halves of `System::fingerprint`. Stored caches and checkpoints hold their values.

namespace misstep {

namespace adapter {
struct Adapter;
}

/// Of a model that plays the system. `file` is where `options.against` was read.
[[nodiscard]] std::string model_fingerprint(const BoxOptions& options, const std::string& file);

/// Covers the options, the adapter, the files that its commands name (but for logs and databases, which a run
/// itself changes), and the code that its processes have loaded once they are up. Of a server that runs
/// already, it covers the program and its scripts if that is on this machine and is the user's.
[[nodiscard]] std::string build_fingerprint(const std::shared_ptr<const adapter::Adapter>& adapter,
                                            const BoxOptions& options, const std::string& stored,
                                            const Budget& budget);

}  // namespace misstep
