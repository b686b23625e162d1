#pragma once

#include "misstep/formats/dimacs.hpp"
#include "misstep/reduce/pass.hpp"

// Moves on a normalised formula. Each gives a normalised formula, in time linear in its size.

namespace misstep {

/// Words of the printed file; then variables; then how deeply they are quantified; then negations.
[[nodiscard]] Weight cnf_weight(const Cnf& formula);

/// `formula`, if it keeps `rules`. An innermost universal block is deleted with its literals, which keeps the
/// truth value (universal reduction). Nothing if a clause is empty that may not be.
[[nodiscard]] std::optional<Cnf> within(Cnf::Rules rules, Cnf formula);

[[nodiscard]] Pass<Cnf> drop_comments();
[[nodiscard]] Pass<Cnf> drop_clauses();
[[nodiscard]] Pass<Cnf> drop_literals();
/// Gives variables a value: satisfied clauses and falsified literals go.
[[nodiscard]] Pass<Cnf> fix_variables(bool value);
/// Gives the variable of a unit clause the value that it demands.
[[nodiscard]] Pass<Cnf> propagate_units();
/// Replaces the clauses of one variable by their resolvents (Davis and Putnam, 1960).
[[nodiscard]] Pass<Cnf> eliminate_variables();
/// Replaces one variable by another, or by its negation. Their numbers are at most `reach` apart.
[[nodiscard]] Pass<Cnf> merge_variables(std::size_t reach);
/// Replaces two clauses that share a variable, and are at most `reach` apart, by their resolvent or union.
[[nodiscard]] Pass<Cnf> merge_clauses(std::size_t reach);
/// Negates one variable wherever it occurs.
[[nodiscard]] Pass<Cnf> flip_variables();
/// Negates one literal.
[[nodiscard]] Pass<Cnf> flip_literals();
/// Moves one quantifier block into another, or makes its variables free.
[[nodiscard]] Pass<Cnf> move_blocks();
/// Moves one variable to the block outside its own, or makes it free.
[[nodiscard]] Pass<Cnf> move_variables();

}  // namespace misstep
