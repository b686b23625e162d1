#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cli/command.hpp"
#include "misstep/fault/suite_plan.hpp"
#include "misstep/suite/checking_sequence.hpp"

namespace misstep::cli {

/// The options of every command that makes a suite.
class SuiteArguments {
 public:
  void declare(Options& options);
  [[nodiscard]] SuiteOptions options(const Context& context) const;
  [[nodiscard]] PlanOptions plan_options(const Context& context) const;
  /// For a `CheckingSequence`.
  [[nodiscard]] double error() const { return error_; }

 private:
  std::string method_ = "auto";
  std::string claim_;
  std::optional<std::uint64_t> max_inputs_;
  SuiteOptions suite_;
  double error_ = kDefaultError;
};

}  // namespace misstep::cli
