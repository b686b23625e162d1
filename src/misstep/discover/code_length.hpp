#pragma once

#include <cstdint>
#include <vector>

#include "misstep/base/names.hpp"

namespace misstep::discovery {

/// The nats that it takes to tell a sequence of symbols, when each is predicted from the counts of those
/// before it: the Dirichlet-multinomial code. That is `of_total(n)` plus `of_count(c)` for each symbol's
/// count c. It does not depend on the order, and it charges for each new symbol, so no other penalty is
/// needed.
class DirichletCode {
 public:
  /// Each symbol starts with the count `each`, and all together with `total`.
  DirichletCode(double each, double total);

  [[nodiscard]] double of_count(std::uint64_t count) const { return -each_(count); }
  [[nodiscard]] double of_total(std::uint64_t count) const { return total_(count); }

 private:
  /// log(x (x + 1) … (x + n - 1))
  class RisingFactorial {
   public:
    explicit RisingFactorial(double start);
    double operator()(std::uint64_t n) const { return n < table_.size() ? table_[n] : beyond_table(n); }

   private:
    [[nodiscard]] double beyond_table(std::uint64_t n) const;

    double start_;
    std::vector<double> table_;
  };

  RisingFactorial each_;
  RisingFactorial total_;
};

/// The code for what happens next in a state.
[[nodiscard]] DirichletCode event_code(Id symbols);
/// The code for the targets of all the arrows of one event. It makes a target cheap that others have too.
[[nodiscard]] DirichletCode target_code();

}  // namespace misstep::discovery
