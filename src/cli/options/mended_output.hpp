#pragma once

#include <span>
#include <string>

#include "cli/command.hpp"
#include "misstep/conform/result.hpp"
#include "misstep/model/edge_change.hpp"

namespace misstep::cli {

/// The `-o` of a command that mends a model.
class MendedOutput {
 public:
  void declare(Options& options);

  [[nodiscard]] bool wanted() const { return !path_.empty(); }
  /// Throws `UsageError` now, and not after the search, if the model of that file could not be written.
  void check(const Context& context, const std::string& model_file) const;
  /// Prints `report`: on standard error if the model takes standard output.
  void print_report(const std::string& report) const;
  /// Writes `model` after `changes`, if that is wanted, and tells the user if its layout is lost.
  void write(const Model& model, std::span<const EdgeChange> changes) const;
  /// Writes what a test has found the system to be. What is not proved never replaces the model's own file.
  void write(const Model& model, const TestResult& result) const;
  /// Tells the user that there is nothing to write.
  void skip() const;

 private:
  [[nodiscard]] bool replaces(const Model& model) const;

  std::string path_;
};

}  // namespace misstep::cli
