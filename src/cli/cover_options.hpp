#pragma once

#include <optional>
#include <string>

#include "cli/command.hpp"
#include "misstep/cover/cover.hpp"

namespace misstep::cli {

/// The options of every command that covers a model, but for `--reset-cost`, which suites have too.
class CoverArguments {
 public:
  void declare(Options& options);

  /// Reads the model and its modules, tells the user what the readers had to assume, and covers it.
  [[nodiscard]] Cover cover(const std::string& path, const Context& context, std::optional<double> reset_cost,
                            bool count_only = false) const;

 private:
  std::string criterion_ = "transitions";
  CoverOptions cover_;
};

}  // namespace misstep::cli
