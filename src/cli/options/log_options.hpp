#pragma once

#include <span>
#include <string>

#include "cli/options/options.hpp"
#include "misstep/base/budget.hpp"
#include "misstep/formats/log/log_file.hpp"

namespace misstep::cli {

/// The options that say how to read a log. The command declares the argument that names the files.
class LogArguments {
 public:
  void declare(Options& options);

  /// What the user gave. The command may add `runs` and `expected`.
  [[nodiscard]] LogOptions options() const;

 private:
  LogOptions log_{.encoding = "UTF-8"};
  std::string header_;
  std::string quotes_;
};

/// Reads logs, and tells the user what the readers skipped or had to assume.
[[nodiscard]] Log load_log(std::span<const std::string> paths, const LogOptions& options,
                           const Budget& budget);

}  // namespace misstep::cli
