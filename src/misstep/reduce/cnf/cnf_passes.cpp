#include "misstep/reduce/cnf/cnf_passes.hpp"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <limits>
#include <numeric>
#include <utility>

namespace misstep {
namespace {

using Literal = Cnf::Literal;
using Literals = std::vector<Literal>;

/// As the image of a variable. Its negation is false.
constexpr Literal kTrue = std::numeric_limits<Literal>::max();
/// A block is moved past at most so many others.
constexpr std::size_t kBlockReach = 4;

std::size_t clause_count(const Cnf& formula) { return formula.size(); }
std::size_t literal_count(const Cnf& formula) { return formula.literals.size(); }
std::size_t variable_count(const Cnf& formula) { return formula.variables; }
Literal variable_at(std::size_t item) { return static_cast<Literal>(item + 1); }
bool holds(Cnf::Clause clause, Literal literal) {
  return std::find(clause.begin(), clause.end(), literal) != clause.end();
}

Cnf normalised(Cnf formula) {
  normalise(formula);
  return formula;
}

Cnf without_matrix(const Cnf& formula) {
  return {formula.comments, formula.prefix, {}, {}, formula.variables, formula.numbers};
}

void append(Cnf& formula, Cnf::Clause clause) {
  formula.literals.insert(formula.literals.end(), clause.begin(), clause.end());
  formula.end_clause();
}

/// Appends a clause with each literal once, unless it always holds. `signs` is zero for each variable, before
/// and after.
void append_simplified(Cnf& formula, Cnf::Clause clause, Literals& signs) {
  if (holds(clause, kTrue)) return;
  const std::size_t start = formula.literals.size();
  bool tautology = false;
  for (const Literal literal : clause) {
    if (literal == -kTrue) continue;
    Literal& seen = signs[std::abs(literal)];
    tautology |= seen == -literal;
    if (seen == 0) formula.literals.push_back(seen = literal);
  }
  for (std::size_t at = start; at < formula.literals.size(); ++at) signs[std::abs(formula.literals[at])] = 0;
  tautology ? formula.literals.resize(start) : formula.end_clause();
}

Literals identity(const Cnf& formula) {
  Literals images(formula.variables + 1);
  std::iota(images.begin(), images.end(), 0);
  return images;
}

/// Clauses that do not change stay as they are: a repeated literal may be what breaks a solver.
Cnf substitute(const Cnf& formula, const Literals& images) {
  Cnf result = without_matrix(formula);
  Literals signs(formula.variables + 1, 0);
  Literals image;
  for (std::size_t index = 0; index < formula.size(); ++index) {
    const Cnf::Clause clause = formula[index];
    image.clear();
    for (const Literal literal : clause) image.push_back(literal < 0 ? -images[-literal] : images[literal]);
    std::equal(image.begin(), image.end(), clause.begin()) ? append(result, clause)
                                                           : append_simplified(result, image, signs);
  }
  return normalised(std::move(result));
}

Cnf substitute(const Cnf& formula, Literal variable, Literal image) {
  Literals images = identity(formula);
  images[variable] = image;
  return substitute(formula, images);
}

/// The literals of both clauses, but for those of the variable `pivot`.
Literals resolvent(Cnf::Clause first, Cnf::Clause second, Literal pivot) {
  Literals both(first.begin(), first.end());
  both.insert(both.end(), second.begin(), second.end());
  std::erase_if(both, [pivot](Literal literal) { return std::abs(literal) == pivot; });
  return both;
}

std::optional<Cnf> eliminate(const Cnf& formula, Literal variable) {
  constexpr std::size_t kMaxResolvents = 256;
  std::vector<Cnf::Clause> negative;
  std::size_t positive = 0;
  for (std::size_t index = 0; index < formula.size(); ++index) {
    if (holds(formula[index], -variable)) negative.push_back(formula[index]);
    positive += holds(formula[index], variable) ? 1 : 0;
  }
  if (positive * negative.size() > kMaxResolvents) return std::nullopt;
  Cnf result = without_matrix(formula);
  Literals signs(formula.variables + 1, 0);
  for (std::size_t index = 0; index < formula.size(); ++index) {
    const Cnf::Clause clause = formula[index];
    if (holds(clause, -variable)) continue;
    if (!holds(clause, variable)) {
      append(result, clause);
      continue;
    }
    for (const Cnf::Clause other : negative)
      append_simplified(result, resolvent(clause, other, variable), signs);
  }
  return normalised(std::move(result));
}

std::optional<Cnf> merge(const Cnf& formula, std::size_t first, std::size_t second) {
  Literals signs(formula.variables + 1, 0);
  for (const Literal literal : formula[first]) signs[std::abs(literal)] = literal;
  Literal pivot = 0;
  bool related = false;
  for (const Literal literal : formula[second]) {
    related |= signs[std::abs(literal)] != 0;
    if (signs[std::abs(literal)] == -literal) pivot = std::abs(literal);
  }
  if (!related) return std::nullopt;
  std::fill(signs.begin(), signs.end(), 0);
  Cnf result = without_matrix(formula);
  for (std::size_t index = 0; index < formula.size(); ++index) {
    if (index == first) append_simplified(result, resolvent(formula[first], formula[second], pivot), signs);
    if (index != first && index != second) append(result, formula[index]);
  }
  return normalised(std::move(result));
}

/// The number of the block that binds `variable`, from 1; 0 if it is free.
std::size_t depth_of(const Cnf& formula, Literal variable) {
  for (std::size_t block = 0; block < formula.prefix.size(); ++block) {
    if (holds(formula.prefix[block].variables, variable)) return block + 1;
  }
  return 0;
}

}  // namespace

Weight cnf_weight(const Cnf& formula) {
  std::size_t words = formula.comments.size() + formula.literals.size() + formula.size();
  std::size_t depths = 0;
  for (std::size_t block = 0; block < formula.prefix.size(); ++block) {
    words += formula.prefix[block].variables.size() + 2;
    depths += formula.prefix[block].variables.size() * block;
  }
  const auto negations = std::count_if(formula.literals.begin(), formula.literals.end(),
                                       [](Literal literal) { return literal < 0; });
  return {words, formula.variables, depths, static_cast<std::size_t>(negations)};
}

std::optional<Cnf> within(Cnf::Rules rules, Cnf formula) {
  if (rules.innermost_existential && !formula.prefix.empty() && formula.prefix.back().universal) {
    std::vector<bool> innermost(formula.variables + 1);
    for (const Literal variable : formula.prefix.back().variables) innermost[variable] = true;
    Cnf reduced = without_matrix(formula);
    for (std::size_t index = 0; index < formula.size(); ++index) {
      const Cnf::Clause clause = formula[index];
      const auto always_true = [&](Literal literal) {
        return innermost[std::abs(literal)] && holds(clause, -literal);
      };
      if (std::ranges::any_of(clause, always_true)) continue;
      std::ranges::copy_if(clause, std::back_inserter(reduced.literals),
                           [&](Literal literal) { return !innermost[std::abs(literal)]; });
      reduced.end_clause();
    }
    return within(rules, normalised(std::move(reduced)));
  }
  for (std::size_t index = 0; rules.no_empty_clause && index < formula.size(); ++index) {
    if (formula[index].empty()) return std::nullopt;
  }
  return formula;
}

Pass<Cnf> drop_comments() {
  return {"comments", [](const Cnf& formula) { return formula.comments.size(); },
          [](Cnf formula, Chunk chunk) {
            formula.comments = without(formula.comments, chunk);
            return formula;
          }};
}

Pass<Cnf> drop_clauses() {
  return {"clauses", clause_count, [](const Cnf& formula, Chunk chunk) {
            Cnf result = without_matrix(formula);
            for (std::size_t index = 0; index < formula.size(); ++index) {
              if (!chunk.holds(index)) append(result, formula[index]);
            }
            return normalised(std::move(result));
          }};
}

Pass<Cnf> drop_literals() {
  return {"literals", literal_count, [](Cnf formula, Chunk chunk) {
            formula.literals = without(formula.literals, chunk);
            for (std::uint32_t& end : formula.ends) {
              end -= std::clamp<std::size_t>(end, chunk.begin, chunk.end) - chunk.begin;
            }
            return normalised(std::move(formula));
          }};
}

Pass<Cnf> fix_variables(bool value) {
  return {value ? "variables to true" : "variables to false", variable_count,
          [value](const Cnf& formula, Chunk chunk) {
            Literals images = identity(formula);
            std::fill(images.begin() + variable_at(chunk.begin), images.begin() + variable_at(chunk.end),
                      value ? kTrue : -kTrue);
            return substitute(formula, images);
          }};
}

Pass<Cnf> propagate_units() {
  const auto units = [](const Cnf& formula) {
    Literals found;
    for (std::size_t index = 0; index < formula.size(); ++index) {
      if (formula[index].size() == 1) found.push_back(formula[index][0]);
    }
    return found;
  };
  return {"units", [units](const Cnf& formula) { return units(formula).size(); },
          [units](const Cnf& formula, Chunk chunk) {
            const Literals all = units(formula);
            Literals images = identity(formula);
            for (std::size_t at = chunk.begin; at < chunk.end; ++at) {
              images[std::abs(all[at])] = all[at] > 0 ? kTrue : -kTrue;
            }
            return substitute(formula, images);
          }};
}

Pass<Cnf> eliminate_variables() {
  return {"resolution", variable_count,
          [](const Cnf& formula, Chunk at) { return eliminate(formula, variable_at(at.begin)); }};
}

Pass<Cnf> merge_variables(std::size_t reach) {
  constexpr std::size_t kWays = 4;  // either sign, and the place in the prefix of either variable
  return {"merge variables", [reach](const Cnf& formula) { return formula.variables * reach * kWays; },
          [reach](const Cnf& formula, Chunk at) -> std::optional<Cnf> {
            Literal gone = variable_at(at.begin / kWays / reach);
            Literal kept = gone - static_cast<Literal>(reach - at.begin / kWays % reach);
            if (kept < 1) return std::nullopt;
            if ((at.begin & 2) == 0) {
              if (depth_of(formula, gone) == depth_of(formula, kept)) return std::nullopt;
              std::swap(gone, kept);
            }
            return substitute(formula, gone, (at.begin & 1) != 0 ? kept : -kept);
          }};
}

Pass<Cnf> merge_clauses(std::size_t reach) {
  return {"merge clauses", [reach](const Cnf& formula) { return formula.size() * reach; },
          [reach](const Cnf& formula, Chunk at) -> std::optional<Cnf> {
            const std::size_t second = at.begin / reach;
            const std::size_t distance = reach - at.begin % reach;
            return distance > second ? std::nullopt : merge(formula, second - distance, second);
          }};
}

Pass<Cnf> flip_variables() {
  return {"signs of variables", variable_count, [](Cnf formula, Chunk at) {
            for (Literal& literal : formula.literals) {
              if (std::abs(literal) == variable_at(at.begin)) literal = -literal;
            }
            return formula;
          }};
}

Pass<Cnf> flip_literals() {
  return {"signs of literals", literal_count, [](Cnf formula, Chunk at) {
            formula.literals[at.begin] *= -1;
            return formula;
          }};
}

Pass<Cnf> move_blocks() {
  constexpr std::size_t kPlaces = 2 * kBlockReach + 1;
  return {"quantifier blocks", [](const Cnf& formula) { return formula.prefix.size() * kPlaces; },
          [](Cnf formula, Chunk at) -> std::optional<Cnf> {
            const std::size_t from = at.begin / kPlaces;
            const std::size_t to = from + at.begin % kPlaces - kBlockReach;  // wraps around below 0
            if (to >= formula.prefix.size()) return std::nullopt;
            const Literals moved = std::exchange(formula.prefix[from].variables, {});
            Literals& target = formula.prefix[to].variables;
            if (to != from) target.insert(target.end(), moved.begin(), moved.end());
            return normalised(std::move(formula));
          }};
}

Pass<Cnf> move_variables() {
  constexpr std::size_t kPlaces = 3;  // one or two blocks further out, or free
  return {"quantified variables", [](const Cnf& formula) { return formula.variables * kPlaces; },
          [](Cnf formula, Chunk at) -> std::optional<Cnf> {
            const Literal variable = variable_at(at.begin / kPlaces);
            const std::size_t depth = depth_of(formula, variable);
            const std::size_t steps = at.begin % kPlaces + 1;
            if (depth == 0) return std::nullopt;
            std::erase(formula.prefix[depth - 1].variables, variable);
            if (steps < kPlaces && steps < depth)
              formula.prefix[depth - 1 - steps].variables.push_back(variable);
            return normalised(std::move(formula));
          }};
}

}  // namespace misstep
