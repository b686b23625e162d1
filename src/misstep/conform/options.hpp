#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "misstep/conform/result.hpp"
#include "misstep/cover/cover.hpp"
#include "misstep/machine/machine.hpp"

namespace misstep {

struct TestPlan;

/// Which tests of a suite to run.
struct Portion {
  Share share;
  std::uint64_t skip = 0;  ///< how many of the share's first tests are known to pass
  /// Told, now and then, how many of the share's first tests have passed.
  std::function<void(std::uint64_t)> on_progress;
};

struct TestOptions {
  SuiteOptions suite;
  MachineOptions machine;
  /// As in `PlanOptions`: what a pass must show, or else how many inputs the strongest claim may take.
  std::optional<ClaimKind> claim;
  std::optional<std::uint64_t> max_inputs;
  /// In place of a suite: the tests of this JSON lines file, or the fewest that cover the model.
  std::string suite_file;
  std::optional<CoverOptions> cover;

  /// Further copies of the box, which run tests at the same time.
  std::vector<Box*> copies;
  bool no_reset = false;
  double error = kDefaultError;  ///< without a reset: the most probability that a wrong system passes
  double min_chance = 0.1;       ///< with choices: a fault is to be found if a check shows it this often
  double confidence = 0.99;      ///< the probability that it is

  /// The time for shrinking and diagnosis; 0 only confirms a failure. By default it is at least 30 s, and
  /// more for a slow system.
  std::optional<double> diagnosis_seconds;
  /// A diagnosis of more changes than this is not looked for.
  Id max_changes = 8;

  Portion portion;
  /// May change the portion, once the tests are known and before any runs. It needs a list of tests.
  std::function<void(const TestPlan&, Portion&)> on_plan;
  /// Gets a failure as soon as it is shrunk, before its diagnosis.
  std::function<void(const TestResult&)> on_failure;
};

}  // namespace misstep
