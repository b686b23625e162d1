#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/base/descriptor.hpp"

namespace misstep {

/// The bytes of a pipe or a file as soon as they are written. A pipe, and standard input, end when they are
/// closed. A file is waited for, and is read from its start again if it is replaced or cut short.
class GrowingFile {
 public:
  /// `idle` is called about ten times a second while nothing comes.
  GrowingFile(std::string path, std::function<void()> idle, const Budget& budget);

  /// Valid until the next call. Empty at the end. Throws `OutOfBudget`.
  [[nodiscard]] std::string_view next();

  /// The lines that were read before the file last started again.
  [[nodiscard]] std::size_t lines_of_old_files() const { return old_lines_; }
  /// Whether the budget ran out with every byte read.
  [[nodiscard]] bool stopped_waiting() const { return stopped_waiting_; }

 private:
  [[nodiscard]] std::string_view read_some();
  [[nodiscard]] bool was_rotated() const;
  void open();

  std::string path_;
  std::function<void()> idle_;
  Budget budget_;
  Descriptor file_;
  bool is_file_ = false;
  bool closed_ = false;
  bool stopped_waiting_ = false;
  bool within_line_ = false;
  std::size_t lines_ = 0;
  std::size_t old_lines_ = 0;
  std::vector<char> buffer_ = std::vector<char>(std::size_t{1} << 16);
};

}  // namespace misstep
