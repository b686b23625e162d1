#pragma once

#include <functional>

#include "misstep/conform/result.hpp"
#include "misstep/oracle/oracle.hpp"
#include "misstep/suite/suite.hpp"

namespace misstep {

struct DiagnosisOptions {
  SuiteOptions suite;  ///< for the suite of a changed model
  Id max_changes = 8;
  std::shared_ptr<const Model> drawn;  ///< as in `TestOptions`
  /// Lists the tests that passed before the failure, if `Oracle` could not hold them all.
  std::function<void(const TestSink&)> passed_tests;
};

/// Looks for the fewest changes that turn the model into the system, and makes `failure` as short as they
/// allow. `evidence` holds `failure`. Both results are sound at any moment, also when this throws.
///
/// Single changes that fit the evidence are told apart by further tests. The survivor gives a shortest
/// failing input, and must then pass its own suite. When none survives, `least_repairs` proposes several
/// changes, and each run that refutes a proposal joins the evidence for the next.
void diagnose(const Mealy& model, Oracle& oracle, const DiagnosisOptions& options, const Budget& budget,
              Failure& failure, Diagnosis& diagnosis);

/// `run`, which differs from `model` in its last output only, as a failure.
[[nodiscard]] Failure failure_of(const Mealy& model, const Run& run, Failure::Length length);

}  // namespace misstep
