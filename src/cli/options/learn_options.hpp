#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/options/box_options.hpp"
#include "misstep/jobs/learning_job.hpp"

namespace misstep::cli {

/// The options that `learn` and `check` share.
class LearnArguments {
 public:
  void declare(Options& options);
  /// Reads the files that the options name.
  [[nodiscard]] LearningJob job(const Context& context, const std::string& output) const;

 private:
  [[nodiscard]] std::optional<Names> inputs() const;

  BoxArguments box_;
  LearnOptions options_;
  std::vector<std::string> lists_;
  std::string inputs_from_;
  std::string from_;
  std::string algorithm_ = "tree";
};

}  // namespace misstep::cli
