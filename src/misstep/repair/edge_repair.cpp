#include "misstep/repair/edge_repair.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "misstep/repair/edge_formula.hpp"
#include "misstep/repair/replay.hpp"
#include "misstep/sat/minimiser.hpp"

namespace misstep {
namespace {

class EdgeRepairer {
 public:
  EdgeRepairer(const EdgeProblem& problem, const RepairOptions& options, const Budget& budget,
               RepairsOf<EdgeChange>& result)
      : problem_(problem),
        options_(options),
        budget_(budget),
        choices_(problem, options.add_states, budget),
        result_(result) {
    for (const Run& run : problem.runs) steps_ += run.inputs.size();
  }

  void run() {
    const Selection unchanged = choices_.unchanged();
    if (failures(unchanged).empty()) {
      result_ = {RepairVerdict::kOptimal, {{}}, 0, true};
      return;
    }
    result_.lower_bound = std::max<std::size_t>(result_.lower_bound, 1);
    climb(unchanged);
    if (best_size() > result_.lower_bound && !find_least()) return;
    result_.verdict = RepairVerdict::kOptimal;
    if (options_.top > 1 || best_fields_ > best_size()) list_simplest();
  }

 private:
  using Selection = EdgeChoices::Selection;

  static constexpr std::size_t kRunsPerRound = 3;
  /// The greedy search gives up after replaying this many steps.
  static constexpr std::uint64_t kMostGreedySteps = 30'000'000;

  struct Miss {
    std::size_t given;  // steps before it
    std::size_t run;

    auto operator<=>(const Miss&) const = default;
  };

  [[nodiscard]] std::size_t best_size() const {
    return result_.repairs.empty() ? kAnySize : result_.repairs[0].size();
  }

  [[nodiscard]] std::size_t fields_changed(const Selection& selection) const {
    std::size_t count = 0;
    for (Id field = 0; field < selection.size(); ++field)
      count += selection[field] != choices_.fields()[field].original;
    return count;
  }

  void record(const Selection& selection) {
    EdgeChanges changes = choices_.changes(selection);
    if (changes.size() > std::min(options_.max_size, best_size())) return;
    result_.repairs = {std::move(changes)};
    best_fields_ = fields_changed(selection);
  }

  // The runs that go wrong, earliest first.
  [[nodiscard]] std::vector<Miss> failures(const Selection& selection) const {
    const Model model = choices_.model_after(selection);
    const Replay replay(model, problem_.deterministic, budget_);
    std::vector<Miss> misses;
    for (std::size_t run = 0; run < problem_.runs.size(); ++run) {
      const std::size_t given = replay.steps_given(problem_.runs[run]);
      if (given < problem_.runs[run].inputs.size()) misses.push_back({given, run});
    }
    std::ranges::sort(misses);
    return misses;
  }

  // The steps that `selection` gives, or 0 if it does not get past `miss` or cannot give more than `best`.
  std::size_t score(const Selection& selection, const Miss& miss, std::size_t best) {
    const Model model = choices_.model_after(selection);
    const Replay replay(model, problem_.deterministic, budget_);
    greedy_steps_ += 10 * model.edges.size() + miss.given;
    if (replay.steps_given(problem_.runs[miss.run]) <= miss.given) return 0;
    std::size_t possible = steps_;
    for (const Run& run : problem_.runs) {
      const std::size_t given = replay.steps_given(run);
      greedy_steps_ += given + 1;
      possible -= run.inputs.size() - given;
      if (possible <= best) return 0;
    }
    return possible;
  }

  // Changes the one field, of an edge on the way to `miss`, that makes the machine give most steps.
  bool improve(Selection& selection, const Miss& miss, std::size_t& best) {
    const Model model = choices_.model_after(selection);
    Replay::Places visited;
    Replay(model, problem_.deterministic, budget_).steps_given(problem_.runs[miss.run], &visited);
    Selection tried = selection;
    const Selection before = selection;
    for (const EdgeChoices::Edge& edge : choices_.edges()) {
      if (!visited.contains({edge.from, edge.input})) continue;
      for (Id field = edge.output; field < edge.end && greedy_steps_ < kMostGreedySteps; ++field) {
        for (tried[field] = 0; tried[field] < choices_.fields()[field].options; ++tried[field]) {
          if (const std::size_t steps = score(tried, miss, best); steps > best) {
            best = steps;
            selection = tried;
          }
        }
        tried[field] = before[field];
      }
    }
    return selection != before;
  }

  // Records what greedy changes make of `selection`, if that is a repair. They are tried only from a start
  // that gives more steps than any before.
  void climb(Selection selection) {
    std::vector<Miss> misses = failures(selection);
    std::size_t best = steps_;
    for (const Miss& miss : misses) best -= problem_.runs[miss.run].inputs.size() - miss.given;
    if (!misses.empty() && best < start_to_beat_) return;
    start_to_beat_ = best + 1;
    for (; !misses.empty(); misses = failures(selection)) {
      if (!improve(selection, misses[0], best)) return;
    }
    for (Id field = 0; field < selection.size(); ++field) {
      const Id option = std::exchange(selection[field], choices_.fields()[field].original);
      if (option != selection[field] && !failures(selection).empty()) selection[field] = option;
    }
    record(selection);
  }

  EdgeFormula& formula() { return formula_ ? *formula_ : formula_.emplace(problem_, choices_, budget_); }

  // The solution that the solver has found, or nothing if there is none.
  std::optional<Selection> solution(sat::Answer answer) {
    budget_.progress([this] { return fmt::format("at least {} changes are needed", result_.lower_bound); });
    if (answer == sat::Answer::kUnknown) throw OutOfBudget(budget_.reason());
    return answer == sat::Answer::kSatisfiable ? std::optional(formula().selection()) : std::nullopt;
  }

  // Adds the earliest failures of `selection` to the formula. Returns whether there are any.
  bool refine(const Selection& selection) {
    std::vector<Miss> misses = failures(selection);
    misses.resize(std::min(misses.size(), kRunsPerRound));
    for (const Miss& miss : misses) {
      if (miss.given <= 2 * misses[0].given) formula().require(miss.run, miss.given + 1);
    }
    return !misses.empty();
  }

  // Returns whether there is a repair within the limit.
  bool find_least() {
    sat::Minimiser edges(formula().solver());
    for (const sat::Literal changed : formula().changed()) edges.add_cost(changed, 1);
    while (best_size() > result_.lower_bound) {
      const sat::Answer answer = edges.solve(std::min(best_size() - 1, options_.max_size));
      result_.lower_bound =
          std::max(result_.lower_bound, std::min<std::size_t>(edges.lower_bound(), best_size()));
      const std::optional<Selection> least = solution(answer);
      if (!least) break;
      climb(*least);
      if (best_size() > result_.lower_bound) refine(*least);
    }
    if (result_.repairs.empty()) {
      const bool limited = edges.lower_bound() > options_.max_size;
      result_.verdict = limited ? RepairVerdict::kTooLarge : RepairVerdict::kImpossible;
      return false;
    }
    result_.lower_bound = best_size();
    return true;
  }

  void list_simplest() {
    sat::Solver& solver = formula().solver();
    solver.add({sat::Totalizer(solver, formula().changed()).at_most(best_size())});
    sat::Minimiser fields(solver);
    const Selection unchanged = choices_.unchanged();
    for (Id field = 0; field < unchanged.size(); ++field) {
      if (choices_.fields()[field].options > 1) fields.add_cost(-formula().takes(field, unchanged[field]), 1);
    }
    std::vector<EdgeChanges> listed;
    while (listed.size() < options_.top) {
      const auto next = solution(fields.solve(options_.top == 1 ? best_fields_ - 1 : UINT64_MAX));
      result_.all_listed = !next && options_.top > 1;
      if (!next) return;
      if (refine(*next)) continue;
      listed.push_back(choices_.changes(*next));
      result_.repairs = listed;
      std::vector<sat::Literal> differs;
      for (Id field = 0; field < unchanged.size(); ++field) {
        if ((*next)[field] != unchanged[field]) differs.push_back(-formula().takes(field, (*next)[field]));
      }
      solver.add(differs);
    }
  }

  const EdgeProblem& problem_;
  const RepairOptions& options_;
  const Budget& budget_;
  EdgeChoices choices_;
  RepairsOf<EdgeChange>& result_;
  std::size_t best_fields_ = 0;  // that the first repair changes
  std::size_t steps_ = 0;        // of all runs
  std::size_t start_to_beat_ = 0;
  std::uint64_t greedy_steps_ = 0;
  std::optional<EdgeFormula> formula_;
};

}  // namespace

RepairsOf<EdgeChange> least_edge_repairs(const EdgeProblem& problem, const RepairOptions& options,
                                         const Budget& budget) {
  RepairsOf<EdgeChange> result{.lower_bound = options.lower_bound};
  try {
    EdgeRepairer(problem, options, budget, result).run();
  } catch (const OutOfBudget&) {
    return result;
  }
  return result;
}

}  // namespace misstep
