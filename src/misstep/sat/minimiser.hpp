#pragma once

#include <cstdint>
#include <deque>
#include <unordered_map>
#include <vector>

#include "misstep/sat/totalizer.hpp"

namespace misstep::sat {

/// Finds a solution whose true literals cost least. Clauses and costs may be added between calls.
///
/// Raises a lower bound core by core, and lets each core's literals hold one more at a time: the OLL
/// algorithm of Morgado, Dodaro and Marques-Silva, "Core-guided MaxSAT with soft cardinality constraints"
/// (2014).
class Minimiser {
 public:
  /// The solver must outlive this.
  explicit Minimiser(Solver& solver) : solver_(&solver) {}

  /// Charges `price` to solutions in which `literal` holds.
  void add_cost(Literal literal, std::uint64_t price);

  /// `kSatisfiable` leaves a solution that costs `lower_bound()` in the solver. `kUnsatisfiable` means that
  /// none costs `most` or less. After `kUnknown`, a later call goes on from the bound that was reached.
  [[nodiscard]] Answer solve(std::uint64_t most = UINT64_MAX);
  [[nodiscard]] std::uint64_t lower_bound() const { return lower_bound_; }

 private:
  struct Wish {
    Literal literal = kTrue;  // costs nothing while it holds
    std::uint64_t price = 0;
    Totalizer* counter = nullptr;  // if so, `literal` is its `at_most(bound)`
    std::size_t bound = 0;
  };

  void add_wish(const Wish& wish);
  [[nodiscard]] std::vector<Literal> shrunk(std::vector<Literal> core);
  void relax(const std::vector<Literal>& core);

  Solver* solver_;
  std::vector<Wish> wishes_;
  std::unordered_map<Literal, std::size_t> places_;  // in `wishes_`
  std::deque<Totalizer> counters_;
  std::vector<Literal> core_;  // found, and not yet relaxed
  bool interrupted_ = false;   // while it was being shrunk
  std::uint64_t lower_bound_ = 0;
};

}  // namespace misstep::sat
