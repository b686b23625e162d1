#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "misstep/sat/solver.hpp"

namespace misstep::sat {

/// Counts the true literals of a list in unary, so that a bound on them can be assumed.
///
/// Bailleux and Boufkhad's totalizer (2003), built only as far as it is asked: Martins, Joshi, Manquinho and
/// Lynce, "Incremental cardinality constraints for MaxSAT" (2014). Bounds up to k on n literals take
/// O(n k) clauses.
class Totalizer {
 public:
  /// The solver must outlive this.
  Totalizer(Solver& solver, std::span<const Literal> literals);

  /// A literal that, if it holds, lets at most `bound` of the list hold. Assume it, or add it as a clause.
  [[nodiscard]] Literal at_most(std::size_t bound);

 private:
  struct Node {
    std::size_t left = 0;
    std::size_t right = 0;
    std::size_t leaves = 1;
    std::vector<Literal> more_than;  // [k] holds if more than k of its leaves do
  };

  void extend(Node& node, std::size_t outputs);

  Solver* solver_;
  std::vector<Node> nodes_;  // children first
};

}  // namespace misstep::sat
