#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "misstep/base/descriptor.hpp"
#include "misstep/base/guardian.hpp"

namespace misstep {

/// A file that is written whole or not at all: text goes to a hidden neighbour, which `commit` renames.
/// "" and "-" mean standard output; devices and pipes are written directly. Failures throw `UsageError`.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);

  void write(std::string_view text);
  void commit();

 private:
  void flush();
  [[noreturn]] void fail() const;

  std::string name_;
  std::string target_;
  std::optional<PathGuard> draft_;
  Descriptor file_;
  std::string buffer_;
};

void write_file(const std::string& path, std::string_view text);

/// A new folder under the temporary directory, removed however this process ends.
class ScratchFolder : public PathGuard {
 public:
  ScratchFolder();
};

}  // namespace misstep
