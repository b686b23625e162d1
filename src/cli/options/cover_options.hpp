#pragma once

#include <string>

#include "cli/command.hpp"
#include "misstep/cover/cover.hpp"

namespace misstep::cli {

/// The options of every command that covers a model, but for `--reset-cost`, which suites have too.
class CoverArguments {
 public:
  void declare(Options& options);
  [[nodiscard]] static std::vector<std::string> names();
  [[nodiscard]] CoverOptions options(const Context& context) const;

 private:
  std::string criterion_ = "transitions";
  CoverOptions cover_;
};

}  // namespace misstep::cli
