#include "misstep/reduce/cnf/cnf_passes.hpp"
#include "misstep/reduce/reducer.hpp"

namespace misstep {
namespace {

// How far apart two variables or clauses may be to be merged. It keeps a round linear in the formula.
constexpr std::size_t kNeighbours = 2;
constexpr std::size_t kVariableReach = 24;
constexpr std::size_t kClauseReach = 48;

Reducer::Counts counts(const Cnf& formula) {
  return {{"clause", formula.size()}, {"variable", formula.variables}};
}

void search(Reducer& reducer, Cnf formula) {
  Shrinker<Cnf> shrinker = reducer.shrinker(std::move(formula), print_dimacs, cnf_weight, counts);
  shrinker.halve({drop_comments()});
  if (reducer.ddmin()) {
    shrinker.ddmin(drop_clauses());
    if (shrinker.is_minimal(drop_clauses())) reducer.result().minimal_in = "clause";
    return;
  }
  shrinker.halve({drop_clauses(), fix_variables(false), fix_variables(true), propagate_units()});
  // Resolution and merging keep a false formula false, so they succeed often where deletion has stalled.
  shrinker.settle({{eliminate_variables(), merge_variables(kNeighbours)},
                   {drop_clauses(), fix_variables(false), fix_variables(true)},
                   {drop_literals()},
                   {move_blocks(), move_variables(), flip_variables()},
                   {merge_variables(kVariableReach)},
                   {merge_clauses(kClauseReach), flip_literals()}});
  if (shrinker.is_minimal(drop_clauses()) && shrinker.is_minimal(drop_literals())) {
    reducer.result().minimal_in = "clause or literal";
  }
}

}  // namespace

bool reduce_dimacs(Reducer& reducer) {
  Cnf formula = parse_dimacs(reducer.text(), reducer.name());
  std::vector<std::string> comments = std::exchange(formula.comments, {});
  std::vector<Cnf::Literal> numbers = std::exchange(formula.numbers, {});
  if (reducer.adopt(print_dimacs(formula))) {
    search(reducer, std::move(formula));
    return true;
  }
  // A line reducer cannot keep the header true. Solvers read options from comments, and the numbers of
  // variables steer them, so clauses can often still go first if those stay.
  reducer.note_lost_failure("reducing it as text");
  formula.comments = std::move(comments);
  if (!reducer.adopt(print_dimacs(formula))) {
    formula.numbers = std::move(numbers);
    if (!reducer.adopt(print_dimacs(formula))) return false;
  }
  search(reducer, std::move(formula));
  return false;
}

}  // namespace misstep
