#pragma once

#include <string>

#include "cli/command.hpp"
#include "misstep/suite/suite.hpp"

namespace misstep::cli {

/// The options of every command that makes a complete suite.
class SuiteArguments {
 public:
  void declare(Options& options);
  [[nodiscard]] SuiteOptions options(const Context& context) const;

 private:
  std::string method_ = "auto";
  SuiteOptions suite_;
};

}  // namespace misstep::cli
