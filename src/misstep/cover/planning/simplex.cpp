#include "misstep/cover/planning/simplex.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "misstep/base/random.hpp"

namespace misstep::cover {
namespace {

using Term = LinearProgramme::Term;
using Equation = LinearProgramme::Equation;
using Costs = std::array<double, 3>;

constexpr double kNoise = 1e-11;
constexpr std::size_t kMostTerms = 20'000'000;

// `a - b`, and exactly 0 where they differ only by rounding.
double minus(double a, double b) { return std::abs(a - b) <= kNoise * std::abs(a) ? 0 : a - b; }

bool satisfies(const std::vector<double>& values, const Equation& equation) {
  double rest = equation.side;
  double scale = 1;
  for (const Term& term : equation.terms) {
    rest -= term.factor * values[term.column];
    scale += std::abs(term.factor * values[term.column]);
  }
  return std::abs(rest) <= 1e-9 * scale;
}

class Tableau {
 public:
  explicit Tableau(const LinearProgramme& programme)
      : rows_(programme.equations), basis_(rows_.size(), kNone), rows_with_(programme.costs.size()) {
    Random random(1);
    for (const auto& [first, second] : programme.costs)
      costs_.push_back({first, second, 1.0 + random.below(1 << 20)});
    for (Id row = 0; row < rows_.size(); ++row) {
      for (const Term& term : rows_[row].terms) rows_with_[term.column].push_back(row);
      terms_ += rows_[row].terms.size();
      note(row);
    }
  }

  std::optional<std::vector<double>> solve(std::size_t& work, const Budget& budget) {
    while (const std::optional<Id> row = violated_row()) {
      const Term* const entering = cheapest_repair(rows_[*row]);
      if (entering == nullptr) return std::nullopt;
      const std::size_t spent = pivot(*row, *entering);
      work -= std::min(work, spent);
      if (work == 0 || terms_ > kMostTerms || budget.spent()) return std::nullopt;
    }
    std::vector<double> values(costs_.size());
    for (Id row = 0; row < rows_.size(); ++row) {
      if (basis_[row] != kNone) values[basis_[row]] = rows_[row].side;
    }
    return values;
  }

 private:
  // A row that has no basic column yet must come to 0 without one.
  [[nodiscard]] double violation(Id row) const {
    return basis_[row] == kNone ? std::abs(rows_[row].side) : -rows_[row].side;
  }

  // Large violations go first, and among them short rows: steepest edge, roughly.
  [[nodiscard]] double urgency(Id row) const {
    return violation(row) / std::sqrt(static_cast<double>(rows_[row].terms.size() + 1));
  }

  void note(Id row) {
    if (violation(row) <= 0) return;
    suspects_.emplace_back(urgency(row), row);
    std::push_heap(suspects_.begin(), suspects_.end());
  }

  std::optional<Id> violated_row() {
    while (!suspects_.empty()) {
      std::pop_heap(suspects_.begin(), suspects_.end());
      const auto [noted, row] = suspects_.back();
      suspects_.pop_back();
      if (violation(row) > 0 && noted == urgency(row)) return row;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool cheaper(const Term& a, const Term& b) const {
    for (std::size_t level = 0; level < Costs().size(); ++level) {
      const double difference =
          minus(costs_[a.column][level] / std::abs(a.factor), costs_[b.column][level] / std::abs(b.factor));
      if (difference != 0) return difference < 0;
    }
    return false;
  }

  [[nodiscard]] const Term* cheapest_repair(const Equation& row) const {
    const Term* best = nullptr;
    for (const Term& term : row.terms) {
      if (term.factor * row.side > 0 && (best == nullptr || cheaper(term, *best))) best = &term;
    }
    return best;
  }

  std::size_t pivot(Id index, Term entering) {
    Equation& row = rows_[index];
    basis_[index] = entering.column;
    row.side /= entering.factor;
    const Costs price = costs_[entering.column];
    for (Term& term : row.terms) {
      term.factor /= entering.factor;
      for (std::size_t level = 0; level < price.size(); ++level) {
        costs_[term.column][level] = minus(costs_[term.column][level], term.factor * price[level]);
      }
    }
    std::size_t work = row.terms.size();
    for (const Id other : std::exchange(rows_with_[entering.column], {index})) {
      work += other == index ? 0 : eliminate(other, row, entering.column);
    }
    return work;
  }

  std::size_t eliminate(Id index, const Equation& pivot_row, Id column) {
    std::vector<Term>& terms = rows_[index].terms;
    const auto found =
        std::partition_point(terms.begin(), terms.end(), [&](Term term) { return term.column < column; });
    if (found == terms.end() || found->column != column) return 1;
    const double multiple = found->factor;
    merged_.clear();
    auto own = terms.begin();
    for (const Term& term : pivot_row.terms) {
      for (; own != terms.end() && own->column < term.column; ++own) merged_.push_back(*own);
      const bool shared = own != terms.end() && own->column == term.column;
      const double factor = minus(shared ? (own++)->factor : 0, multiple * term.factor);
      if (factor != 0) merged_.push_back({term.column, factor});
      if (!shared) rows_with_[term.column].push_back(index);
    }
    merged_.insert(merged_.end(), own, terms.end());
    const std::size_t work = terms.size() + pivot_row.terms.size();
    terms_ += merged_.size() - terms.size();
    terms.assign(merged_.begin(), merged_.end());
    rows_[index].side = minus(rows_[index].side, multiple * pivot_row.side);
    note(index);
    return work;
  }

  std::vector<Equation> rows_;
  std::vector<Id> basis_;                   // by row
  std::vector<Costs> costs_;                // by column, reduced
  std::vector<std::vector<Id>> rows_with_;  // by column: all that have it, and some that had
  std::vector<std::pair<double, Id>> suspects_;
  std::vector<Term> merged_;
  std::size_t terms_ = 0;
};

}  // namespace

std::optional<std::vector<double>> solve(const LinearProgramme& programme, std::size_t& work,
                                         const Budget& budget) {
  auto values = Tableau(programme).solve(work, budget);
  const auto holds = [&](const Equation& equation) { return satisfies(*values, equation); };
  if (values && std::all_of(programme.equations.begin(), programme.equations.end(), holds)) return values;
  return std::nullopt;
}

}  // namespace misstep::cover
