#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "misstep/box/adapter/adapter.hpp"
#include "misstep/box/open_box.hpp"

namespace misstep {

/// How caches and checkpoints of version 0.1.0 name a system: by its words, and the files that those name.
struct FirstFingerprint {
  std::string text;
  std::set<std::filesystem::path> files;  ///< whose contents it covers
};

/// `adapter` is needed only if the options name its file.
[[nodiscard]] FirstFingerprint first_fingerprint(const BoxOptions& options, const adapter::Adapter* adapter);

/// Logs and databases, by their endings.
[[nodiscard]] bool is_written_by_runs(const std::filesystem::path& path);

}  // namespace misstep
