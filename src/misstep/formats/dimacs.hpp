#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace misstep {

/// A formula in conjunctive normal form, with or without quantifiers: what a DIMACS or QDIMACS file holds.
struct Cnf {
  /// A variable, from 1 on, or its negation.
  using Literal = std::int32_t;
  using Clause = std::span<const Literal>;

  struct Block {
    bool universal = false;
    std::vector<Literal> variables;
  };

  /// The rules of QDIMACS that solvers do not all insist on.
  struct Rules {
    bool no_empty_clause = false;
    bool innermost_existential = false;
  };

  /// Comment lines, which are printed above the header.
  std::vector<std::string> comments;
  /// Outermost first. A variable in no block is free: existential, and outside them all.
  std::vector<Block> prefix;
  std::vector<Literal> literals;
  /// Where each clause ends in `literals`.
  std::vector<std::uint32_t> ends;
  std::size_t variables = 0;
  /// If not empty, variable v is printed as `numbers[v - 1]`. Ascending.
  std::vector<Literal> numbers;
  /// Those that the file kept, if it has a prefix or is named as QDIMACS. Only the reader sets this.
  Rules rules;

  [[nodiscard]] std::size_t size() const { return ends.size(); }
  [[nodiscard]] Clause operator[](std::size_t clause) const {
    return {literals.data() + (clause == 0 ? 0 : ends[clause - 1]), literals.data() + ends[clause]};
  }
  /// Makes a clause of the literals that were appended since the last one.
  void end_clause() { ends.push_back(static_cast<std::uint32_t>(literals.size())); }
};

/// Numbers the variables that occur in clauses 1..n, in their old order, and takes all others from the
/// prefix. Drops empty blocks and joins neighbours of one kind. Linear time.
void normalise(Cnf& formula);

/// Reads what solvers and benchmark sets write: clauses that span or share lines, comments anywhere, a header
/// with wrong counts, no last 0, SATLIB's `%` trailer. The result is normalised, and `numbers` holds the
/// file's own. Throws `InputError` about `file`.
[[nodiscard]] Cnf parse_dimacs(std::string_view text, const std::string& file);

/// With a true header, and one clause a line.
[[nodiscard]] std::string print_dimacs(const Cnf& formula);

}  // namespace misstep
