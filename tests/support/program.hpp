#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/output_file.hpp"

namespace misstep {

struct Outcome {
  int status = -1;  ///< 128 plus the signal if one ended it; -1 if it ran out of time
  std::string out;
  std::string err;

  /// The value at a JSON pointer into `out`, as compact JSON: `field("/verdict")` is `"pass"`, with quotes.
  [[nodiscard]] std::string field(const std::string& pointer) const;
  [[nodiscard]] double number(const std::string& pointer) const;
};

/// The program that the build made.
std::string misstep_program();
Outcome run_command(const std::vector<std::string>& words, std::string_view input = {});
Outcome run_misstep(std::vector<std::string> arguments, std::string_view input = {});

/// A scratch folder for one test.
class Files {
 public:
  [[nodiscard]] std::string path(const std::string& name) const { return folder_.path() + "/" + name; }
  /// Writes a file and returns its path. One that starts with "#!" can be run.
  std::string add(const std::string& name, std::string_view text) const;  // NOLINT(modernize-use-nodiscard)

 private:
  ScratchFolder folder_;
};

/// The message of what `action` throws, or "" if it throws nothing.
std::string error_of(const std::function<void()>& action);

}  // namespace misstep
