#pragma once

#include <optional>
#include <string>

#include "cli/options/options.hpp"
#include "misstep/formats/nets/net_file.hpp"
#include "misstep/spec/specification.hpp"

namespace misstep::cli {

/// `--regex`, `--ltl`, `--match` and the options for nets. The command declares the argument that names a
/// file.
class SpecOptions {
 public:
  void declare(Options& options);

  /// Whether the specification stands on the command line, so that no file is needed.
  [[nodiscard]] bool has_text() const { return regex_ || ltl_; }
  [[nodiscard]] const std::optional<std::string>& regex() const { return regex_; }
  /// The one specification given: the file `path`, or if that is empty the text of an option.
  /// Tells the user what its reader had to assume.
  [[nodiscard]] Specification load(const std::string& path) const;

 private:
  [[nodiscard]] Specification read(const std::string& path) const;

  std::optional<std::string> regex_;
  std::optional<std::string> ltl_;
  std::string match_;
  NetOptions net_;
};

}  // namespace misstep::cli
