#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "misstep/base/descriptor.hpp"
#include "misstep/base/guardian.hpp"

namespace misstep {

/// A file that is written whole or not at all: text goes to a hidden neighbour, which `commit` renames.
/// "" and "-" mean standard output; what `is_stream` is written directly. A file that is replaced keeps its
/// mode, its owner and its other names, and a read-only one is refused. Failures throw `UsageError`.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);

  void write(std::string_view text);
  void commit();

 private:
  void open_draft(const std::string& path);
  void flush();
  [[noreturn]] void fail() const;

  std::string name_;
  std::string target_;
  std::optional<PathGuard> draft_;
  Descriptor file_;
  std::string buffer_;
  bool in_place_ = false;  // a rename would lose the owner or a link, so the draft is copied
};

/// Whether writing to `path` adds to what is there: standard output, a device, a pipe, or a file that this
/// process was started with open for writing, as /dev/stdout may be.
[[nodiscard]] bool is_stream(const std::string& path);
/// Throws `UsageError` if `path` is a read-only file. The superuser could write it, but should not.
void require_writable(const std::string& path);

void write_file(const std::string& path, std::string_view text);

/// A new folder under the temporary directory, removed however this process ends.
class ScratchFolder : public PathGuard {
 public:
  ScratchFolder();
};

}  // namespace misstep
