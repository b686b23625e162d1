#pragma once

#include <optional>
#include <string>

#include "misstep/box/open_box.hpp"
#include "misstep/check/check.hpp"

namespace misstep {

/// What `learn` and `check` are given by a front.
struct LearningJob {
  BoxOptions system;
  std::optional<Names> inputs;  ///< by default those that the system names, or else those of `options.from`
  LearnOptions options;         ///< `no_reset` and `fingerprint` come from the system
  std::optional<std::size_t> copies;  ///< by default as many as its adapter lists, or one
  /// A DOT file for the model, or empty. A model that is unproved, or proved in a hurry, never replaces a
  /// better one: it goes beside it, as "NAME.partial.dot".
  std::string output;
};

template <class Result>
struct Saved {
  Result result;
  std::string file;  ///< where the model was written; empty if it was not
};

[[nodiscard]] Saved<Learning> run_learn(const LearningJob& job, const Budget& budget);
/// `options.learning` comes from `job`.
[[nodiscard]] Saved<CheckResult> run_check(const LearningJob& job, const Specification& specification,
                                           CheckOptions options, const Budget& budget);

}  // namespace misstep
