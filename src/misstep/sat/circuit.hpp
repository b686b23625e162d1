#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "misstep/sat/solver.hpp"

namespace misstep::sat {

/// A whole number in two's complement, lowest bit first. The last bit, the sign, repeats for ever.
using Bits = std::vector<Literal>;

/// Gates and arithmetic as clauses, by Tseitin's encoding. Constants are folded and equal gates shared.
/// Arithmetic is exact: results are as wide as they need to be.
class Circuit {
 public:
  /// The solver must outlive this.
  explicit Circuit(Solver& solver) : solver_(solver) {}

  [[nodiscard]] Solver& solver() { return solver_; }

  [[nodiscard]] Literal both(Literal a, Literal b);
  [[nodiscard]] Literal either(Literal a, Literal b) { return -both(-a, -b); }
  [[nodiscard]] Literal any(std::span<const Literal> literals);
  [[nodiscard]] Literal differ(Literal a, Literal b) { return choose(a, -b, b); }
  [[nodiscard]] Literal choose(Literal condition, Literal then, Literal otherwise);

  [[nodiscard]] static Bits constant(std::int64_t value);
  /// `number`, which must lie from `low` to `high`, in no more bits than that range needs.
  [[nodiscard]] static Bits narrowed(const Bits& number, std::int64_t low, std::int64_t high);
  /// Any number from `low` to `high`.
  [[nodiscard]] Bits unknown(std::int64_t low, std::int64_t high);
  /// In the solver's last solution.
  [[nodiscard]] std::int64_t value(const Bits& number) const;

  [[nodiscard]] Bits choose(Literal condition, const Bits& then, const Bits& otherwise);
  [[nodiscard]] Literal equal(const Bits& a, const Bits& b);
  [[nodiscard]] Literal less(const Bits& a, const Bits& b);
  [[nodiscard]] Literal within(const Bits& number, std::int64_t low, std::int64_t high);
  [[nodiscard]] Bits plus(const Bits& a, const Bits& b) { return sum(a, b, false); }
  [[nodiscard]] Bits minus(const Bits& a, const Bits& b) { return sum(a, b, true); }
  [[nodiscard]] Bits times(const Bits& a, const Bits& b);

  struct Division {
    Bits quotient;
    Bits remainder;
  };
  /// Rounding towards zero, as in C. The result means nothing if `b` is 0.
  [[nodiscard]] Division divide(const Bits& a, const Bits& b);

 private:
  struct Gate {
    Literal condition;
    Literal then;
    Literal otherwise;

    bool operator==(const Gate&) const = default;
  };
  struct GateHash {
    std::size_t operator()(const Gate& gate) const;
  };

  [[nodiscard]] Bits sum(const Bits& a, const Bits& b, bool subtract);
  [[nodiscard]] Bits negated_if(Literal condition, const Bits& number);

  Solver& solver_;
  std::unordered_map<Gate, Literal, GateHash> gates_;
};

}  // namespace misstep::sat
