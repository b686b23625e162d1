#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

#include "misstep/base/budget.hpp"

namespace misstep::sat {

/// A variable, or with a minus sign its negation.
using Literal = int;
inline constexpr Literal kTrue = 1;
inline constexpr Literal kFalse = -kTrue;

enum class Answer { kSatisfiable, kUnsatisfiable, kUnknown };

/// An incremental SAT solver, CaDiCaL, that stops when its budget is spent.
class Solver {
 public:
  static constexpr int kNoLimit = -1;

  explicit Solver(const Budget& budget);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver();

  [[nodiscard]] Literal fresh() { return ++variables_; }
  [[nodiscard]] std::vector<Literal> fresh(std::size_t count);

  /// Requires one of `clause` to hold. Throws `OutOfBudget` when the formula outgrows the budget's memory.
  void add(std::span<const Literal> clause);
  void add(std::initializer_list<Literal> clause) { add(std::span(clause.begin(), clause.size())); }
  /// In pairs for a few literals, and with a ladder of new variables for more: O(n) clauses.
  void add_at_most_one(std::span<const Literal> literals);
  void add_exactly_one(std::span<const Literal> literals);
  /// Makes `literal` the value that the search tries first.
  void prefer(Literal literal);

  /// `kUnknown` if the budget is spent, or after `conflicts` conflicts. The assumptions hold for this call.
  [[nodiscard]] Answer solve(std::span<const Literal> assumptions = {}, int conflicts = kNoLimit);
  /// The value of `literal` in the last solution. Clauses may have been added since.
  [[nodiscard]] bool value(Literal literal) const;
  /// After `kUnsatisfiable`: assumptions that cannot hold together. Empty if the clauses alone cannot.
  [[nodiscard]] const std::vector<Literal>& core() const { return core_; }

  [[nodiscard]] const Budget& budget() const;
  /// Makes `solve` answer `kUnknown` after about `effort` more nanoseconds of work. They are estimated from
  /// clauses, calls and conflicts, not read from a clock, so that answers can be repeated.
  void allow(std::uint64_t effort);
  /// Counts work that was done outside the solver against what `allow` gave.
  void spend(std::uint64_t effort);
  /// Whether that effort or the budget is spent.
  [[nodiscard]] bool tired() const;

 private:
  struct Engine;

  std::unique_ptr<Engine> engine_;
  int variables_ = kTrue;
  std::size_t clause_bytes_ = 0;
  std::vector<bool> solution_;
  std::vector<Literal> core_;
};

}  // namespace misstep::sat
