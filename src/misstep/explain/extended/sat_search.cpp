#include "misstep/explain/extended/sat_search.hpp"

namespace misstep {
namespace {

constexpr std::size_t kFirstStackDepth = 4;
constexpr std::uint64_t kEffortPerEdgeOrCell = 1000;

// The most silent edges in a row, or nothing if they form a cycle.
std::optional<std::size_t> longest_silence(const Stepper& stepper) {
  const Model& model = stepper.model();
  std::vector<Id> entering(model.states.size());
  for (const Model::Edge& edge : model.edges) entering[edge.to] += edge.input == kNone ? 1 : 0;
  std::vector<State> order;
  for (State state = 0; state < model.states.size(); ++state) {
    if (entering[state] == 0) order.push_back(state);
  }
  std::vector<std::size_t> length(model.states.size());
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const Id edge : stepper.outgoing().of(order[next], kNone)) {
      const State to = model.edges[edge].to;
      length[to] = std::max(length[to], length[order[next]] + 1);
      if (--entering[to] == 0) order.push_back(to);
    }
  }
  if (order.size() < model.states.size()) return std::nullopt;
  return *std::max_element(length.begin(), length.end());
}

}  // namespace

SatSearch::SatSearch(const ModelProblem& problem, const Budget& budget)
    : problem_(problem),
      budget_(budget),
      longest_silence_(longest_silence(problem.stepper)),
      size_{1, longest_silence_.value_or(1), kFirstStackDepth} {
  for (const EditOp op : {EditOp::kInsert, EditOp::kDelete}) {
    if (const auto price = problem.options.rules.price(op))
      shift_price_ = std::min(*price, shift_price_.value_or(*price));
  }
}

std::uint64_t SatSearch::effort_to_build() const {
  const std::size_t per_turn = (size_.silent_steps + 1) * problem_.stepper.model().edges.size() + size_.slack;
  return kEffortPerEdgeOrCell * per_turn * (problem_.trace.size() + size_.slack);
}

std::uint64_t SatSearch::cost_of_not_fitting() const {
  if (!longest_silence_) return 0;
  const bool no_more_insertions = !problem_.options.rules.price(EditOp::kInsert) ||
                                  (formula_->holds_all_runs() && size_.slack >= formula_->longest_run());
  if (!shift_price_ || (no_more_insertions && size_.slack >= problem_.trace.size()))
    return DistanceBounds::kNoExplanation;
  return (size_.slack + 1) * *shift_price_;
}

void SatSearch::enlarge(const DistanceBounds& bounds) {
  size_.slack = bounds.best && shift_price_ && size_.slack < (bounds.upper() - 1) / *shift_price_
                    ? (bounds.upper() - 1) / *shift_price_
                    : 2 * size_.slack;
  if (!longest_silence_) size_.silent_steps *= 2;
  if (problem_.options.rules.prefix) size_.stack_depth *= 2;
}

// Returns whether the formula has told all that it can.
bool SatSearch::solve(DistanceBounds& bounds) {
  const sat::Answer answer = formula_->minimiser().solve(bounds.upper() - 1);
  if (answer == sat::Answer::kUnsatisfiable) {
    if (!finishing_) bounds.raise(cost_of_not_fitting());
    enlarge(bounds);
    return true;
  }
  if (!finishing_) bounds.raise(std::min(formula_->minimiser().lower_bound(), cost_of_not_fitting()));
  if (answer == sat::Answer::kUnknown) return false;
  if (auto found = formula_->explanation()) {
    bounds.offer(std::move(*found));
    enlarge(bounds);
  } else if (problem_.options.rules.prefix && !finishing_) {
    finishing_ = true;
    formula_->require_finish();
    return solve(bounds);
  } else {
    size_.stack_depth *= 2;
  }
  return true;
}

void SatSearch::work(DistanceBounds& bounds, std::uint64_t effort) {
  saved_effort_ += effort;
  while (!bounds.met()) {
    if (!formula_) {
      if (saved_effort_ < effort_to_build()) return;
      saved_effort_ -= effort_to_build();
      formula_.emplace(problem_, size_, budget_);
      finishing_ = false;
    }
    formula_->solver().allow(effort);
    if (!solve(bounds)) return budget_.check();
    formula_.reset();
  }
}

}  // namespace misstep
