#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/process.hpp"

namespace misstep {

/// The permissions of `path`, if it is a regular file.
[[nodiscard]] std::optional<mode_t> mode_of(const std::string& path);

/// A command that the user typed in one folder, and that is run on each candidate in a new one.
///
/// That folder holds the candidate with the name and mode of the file `input`, and is also TMPDIR. `{}`, or
/// the path of `input`, stands for the candidate; without either it is the standard input. Other files that
/// the command names by a relative path are still found: the path is made absolute, or the folder gets a
/// link.
class CandidateCommand {
 public:
  [[nodiscard]] static CandidateCommand of_words(std::vector<std::string> words, const std::string& input);
  /// A line for /bin/sh.
  [[nodiscard]] static CandidateCommand of_line(const std::string& line, const std::string& input);
  /// Gets the candidate as its one argument. A text file with no `#!` line is for /bin/sh, as it is under
  /// C-Vise.
  [[nodiscard]] static CandidateCommand of_script(const std::string& script, const std::string& input);

  /// Makes `folder` and runs there. Its path is cut from the output, so that runs can be compared.
  [[nodiscard]] Finished run(const std::string& folder, std::string_view content, const RunLimits& limits,
                             const Budget& budget) const;

 private:
  CandidateCommand(std::vector<std::string> words, const std::string& input, bool for_shell);

  std::vector<std::string> words_;
  std::string file_name_;
  std::optional<mode_t> mode_;
  bool for_shell_;
  std::vector<std::string> linked_;  // absolute paths
};

}  // namespace misstep
