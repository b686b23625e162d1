#pragma once

#include <string>

#include "cli/command.hpp"
#include "misstep/suite/checking_sequence.hpp"

namespace misstep::cli {

/// The options of every command that makes a complete suite.
class SuiteArguments {
 public:
  void declare(Options& options);
  [[nodiscard]] SuiteOptions options(const Context& context) const;
  /// For a `CheckingSequence`.
  [[nodiscard]] double error() const { return error_; }

 private:
  std::string method_ = "auto";
  SuiteOptions suite_;
  double error_ = kDefaultError;
};

}  // namespace misstep::cli
