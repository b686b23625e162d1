#pragma once

#include <memory>
#include <optional>

#include "misstep/conform/options.hpp"
#include "misstep/fault/suite_plan.hpp"

namespace misstep {

/// How a model is to be tested.
struct TestPlan {
  /// Missing only for the cover of a model that is too large to lay out.
  std::shared_ptr<const Machine> machine;
  /// What the system is held to: the machine's flat model, or else one with variables.
  std::shared_ptr<const Model> model;
  /// The tests, if they can be listed in advance: the model is deterministic, and the system has a reset.
  SuitePlan listed{.claim = {ClaimKind::kEveryArrow}};
  SuiteOptions suite_options;
  std::optional<Cover> cover;  ///< if its tests are to be followed step by step
  Grounds grounds;
  Observe observe = Observe::kOutputs;
  bool has_own_outputs = false;  ///< whether the model was drawn with outputs
};

/// With `probe`, each reply also names the system's state.
[[nodiscard]] TestPlan plan_tests(const Model& model, const TestOptions& options, bool probe,
                                  const Budget& budget);

/// Throws `UsageError` unless the plan has a list of tests, which can be replaced, shared out or resumed.
void require_listed_tests(const TestPlan& plan, const TestOptions& options);

}  // namespace misstep
