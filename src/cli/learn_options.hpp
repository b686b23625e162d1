#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/box_options.hpp"
#include "misstep/learn/options.hpp"

namespace misstep::cli {

/// The options that `learn` and `check` share.
class LearnArguments {
 public:
  struct Job {
    Names inputs;
    LearnOptions options;
    BoxOptions box;
  };

  void declare(Options& options);
  /// Reads the files that the options name.
  [[nodiscard]] Job job(const Context& context) const;

 private:
  [[nodiscard]] Names inputs(const Job& job) const;

  BoxArguments box_;
  LearnOptions options_;
  std::vector<std::string> lists_;
  std::string inputs_from_;
  std::string from_;
  std::string algorithm_ = "tree";
};

}  // namespace misstep::cli
