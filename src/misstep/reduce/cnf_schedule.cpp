#include "misstep/reduce/cnf_passes.hpp"
#include "misstep/reduce/session.hpp"

namespace misstep {
namespace {

// How far apart two variables or clauses may be to be merged. It keeps a round linear in the formula.
constexpr std::size_t kNeighbours = 2;
constexpr std::size_t kVariableReach = 24;
constexpr std::size_t kClauseReach = 48;

Session::Counts counts(const Cnf& formula) {
  return {{"clause", formula.size()}, {"variable", formula.variables}};
}

void search(Session& session, Cnf formula) {
  Shrinker<Cnf> shrinker = session.shrinker(std::move(formula), print_dimacs, cnf_weight, counts);
  shrinker.halve({drop_comments()});
  if (session.ddmin()) {
    shrinker.ddmin(drop_clauses());
    if (shrinker.is_minimal(drop_clauses())) session.result().minimal_in = "clause";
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
    session.result().minimal_in = "clause or literal";
  }
}

}  // namespace

bool reduce_dimacs(Session& session) {
  Cnf formula = parse_dimacs(session.text(), session.name());
  std::vector<std::string> comments = std::exchange(formula.comments, {});
  std::vector<Cnf::Literal> numbers = std::exchange(formula.numbers, {});
  if (session.adopt(print_dimacs(formula))) {
    search(session, std::move(formula));
    return true;
  }
  // A line reducer cannot keep the header true. Solvers read options from comments, and the numbers of
  // variables steer them, so clauses can often still go first if those stay.
  session.note_lost_failure("reducing it as text");
  formula.comments = std::move(comments);
  if (!session.adopt(print_dimacs(formula))) {
    formula.numbers = std::move(numbers);
    if (!session.adopt(print_dimacs(formula))) return false;
  }
  search(session, std::move(formula));
  return false;
}

}  // namespace misstep
