#pragma once

#include <memory>
#include <vector>

#include "misstep/oracle/oracle.hpp"
#include "misstep/suite/suite.hpp"

namespace misstep {

/// What it takes to prove a complete, minimal hypothesis for some extra states. The estimates depend only on
/// what the hypothesis does, so that every run that learns a system makes the same claim.
class ProofSizes {
 public:
  explicit ProofSizes(const Mealy& hypothesis);

  /// Within a factor of three, on real protocols.
  [[nodiscard]] SuiteSize estimate(Id extra_states) const;
  /// The same as resets and inputs together.
  [[nodiscard]] double work(Id extra_states) const;
  /// One; two for a tiny hypothesis, and none for a huge one.
  [[nodiscard]] Id default_extra_states() const;
  /// The words that leave the state cover for one input more than there are extra states.
  [[nodiscard]] double checks(Id extra_states) const;

 private:
  double states_;
  double inputs_;
  double mean_depth_ = 0;
};

/// Tests that prove `hypothesis` for `extra_states`, together with the runs in `seen`, which all agree with
/// it.
[[nodiscard]] std::unique_ptr<Suite> missing_tests(const Mealy& hypothesis, Id extra_states,
                                                   const RunTree& seen, double reset_cost,
                                                   const Budget& budget);

}  // namespace misstep
