#pragma once

#include "misstep/learn/options.hpp"
#include "misstep/oracle/pool.hpp"

namespace misstep {

/// Tells the user, once and early, what the option `reset_cost` would save on a system whose resets are dear.
class ResetAdvice {
 public:
  ResetAdvice(const Pool& pool, const LearnOptions& options) : pool_(pool), options_(options) {}

  /// If the run is slow and its resets are, learns `hypothesis` in process at both prices, and makes a note
  /// if the measured price saves much.
  void consider(const Mealy& hypothesis);

 private:
  const Pool& pool_;
  const LearnOptions& options_;
  double start_ = now();
  Id next_states_ = 1;  // a smaller hypothesis is not tried again
};

}  // namespace misstep
