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

void search(Reducer& reducer, Cnf formula, Cnf::Rules rules) {
  const auto keeping_rules = [rules](std::vector<Pass<Cnf>> passes) {
    for (Pass<Cnf>& pass : passes) {
      pass.apply = [rules, plain = pass.apply](const Cnf& from, Chunk chunk) {
        std::optional<Cnf> moved = plain(from, chunk);
        return moved ? within(rules, std::move(*moved)) : std::nullopt;
      };
    }
    return passes;
  };
  const std::vector<Pass<Cnf>> deletions = keeping_rules({drop_clauses(), drop_literals()});
  if (rules.no_empty_clause || rules.innermost_existential) reducer.result().grammar = "QDIMACS";

  Shrinker<Cnf> shrinker = reducer.shrinker(std::move(formula), print_dimacs, cnf_weight, counts);
  shrinker.halve({drop_comments()});
  if (reducer.ddmin()) {
    shrinker.ddmin(deletions[0]);
    if (shrinker.is_minimal(deletions[0])) reducer.result().minimal_in = "clause";
    return;
  }
  shrinker.halve(
      keeping_rules({drop_clauses(), fix_variables(false), fix_variables(true), propagate_units()}));
  // Resolution and merging keep a false formula false, so they succeed often where deletion has stalled.
  shrinker.settle({keeping_rules({eliminate_variables(), merge_variables(kNeighbours)}),
                   keeping_rules({drop_clauses(), fix_variables(false), fix_variables(true)}),
                   keeping_rules({drop_literals()}),
                   keeping_rules({move_blocks(), move_variables(), flip_variables()}),
                   keeping_rules({merge_variables(kVariableReach)}),
                   keeping_rules({merge_clauses(kClauseReach), flip_literals()})});
  if (shrinker.is_minimal(deletions[0]) && shrinker.is_minimal(deletions[1]))
    reducer.result().minimal_in = "clause or literal";
}

}  // namespace

bool reduce_dimacs(Reducer& reducer) {
  Cnf formula = parse_dimacs(reducer.text(), reducer.name());
  // The innermost block is lost if none of its variables occurs, which QDIMACS does not allow either.
  Cnf::Rules rules = formula.rules;
  if (std::optional<Cnf> kept = within(rules, formula)) {
    formula = std::move(*kept);
  } else {
    rules.innermost_existential = false;
  }
  std::vector<std::string> comments = std::exchange(formula.comments, {});
  std::vector<Cnf::Literal> numbers = std::exchange(formula.numbers, {});
  if (reducer.adopt(print_dimacs(formula))) {
    search(reducer, std::move(formula), rules);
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
  search(reducer, std::move(formula), rules);
  return false;
}

}  // namespace misstep
