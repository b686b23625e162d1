#include "misstep/explain/by_table/table_search.hpp"

#include "misstep/base/error.hpp"
#include "misstep/explain/best_first/best_first.hpp"
#include "misstep/explain/best_first/estimates.hpp"

namespace misstep {
namespace {

constexpr std::size_t kBlock = 32;
constexpr int kCappedRounds = 8;
/// In a longer trace there are too many ties to put the runners-up among them in order.
constexpr std::size_t kLongestFairTrace = 10'000;

}  // namespace

TableSearch::TableSearch(std::unique_ptr<Automaton> automaton, const SearchOptions& options,
                         const Tuning& tuning)
    : automaton_(std::move(automaton)),
      options_(options),
      tuning_(tuning),
      subsets_(*automaton_),
      liveness_(*automaton_),
      columns_(*automaton_, prices_by_event(options.rules, automaton_->events().size()),
               options.rules.prefix),
      sweep_(columns_, automaton_->size()),
      runs_(*automaton_, columns_, options_.rules) {
  if (automaton_->size() >= tuning.states_for_sparse && SparseErrors::suits(*automaton_, options_.rules))
    sparse_.emplace(*automaton_, options_.rules);
}

bool TableSearch::explain_sparse(WordView trace, const Budget& budget, Explained& result) {
  if (!sparse_ || sparse_credit_ == 0) return false;
  std::optional<Explanation> found = sparse_->explain(trace, result.lower_bound, budget);
  sparse_credit_ += found ? 1 : -1;
  if (found) result.explanations.push_back(std::move(*found));
  return !result.explanations.empty();
}

Explained TableSearch::explain(WordView trace, std::size_t top, const Budget& budget) {
  Explained result;
  try {
    if (!explain_sparse(trace, budget, result) && !automaton_->has_inputs()) {
      if (subsets_.accepts(trace, options_.rules.prefix, budget)) {
        result.explanations.emplace_back();
      } else {
        result.lower_bound = std::max<std::uint64_t>(result.lower_bound, 1);
      }
    }
    if (result.explanations.empty()) find_cheapest(trace, budget, result);
    if (top > 1 && !result.explanations.empty()) find_others(trace, top, budget, result);
  } catch (const OutOfBudget&) {
    result.optimal = false;
  }
  return result;
}

void TableSearch::find_others(WordView trace, std::size_t top, const Budget& budget, Explained& result) {
  bound_cache();
  const CostToGo exact(columns_, trace, budget);
  const Pursuit pursuit{
      .top = top,
      .estimate = [&](Id at, State state) { return exact.from(at, state); },
      .order = trace.size() > kLongestFairTrace ? Pursuit::Order::kDeep : Pursuit::Order::kFair};
  Explained many = best_first(*automaton_, liveness_, trace, options_, pursuit, budget);
  result.optimal = many.optimal;
  const auto word = [&](const Explanation& each) {
    return options_.by_inputs ? each.inputs : corrected(trace, each.edits);
  };
  const Word first = word(result.explanations[0]);
  for (Explanation& other : many.explanations) {
    if (result.explanations.size() < top && word(other) != first)
      result.explanations.push_back(std::move(other));
  }
}

void TableSearch::find_cheapest(WordView trace, const Budget& budget, Explained& result) {
  levels_.assign(trace.size() / kBlock + 1, Columns::kUncapped);
  for (int round = 0; round <= kCappedRounds; ++round) {
    if (round == kCappedRounds) std::ranges::fill(levels_, Columns::kUncapped);
    sweep_back(trace, round == 0, budget, result);
    if (columns_[sweep_.column()][0] == kNever) return;
    if (auto found = follow(trace, result.lower_bound, budget)) {
      result.explanations.push_back(std::move(*found));
      return;
    }
  }
  throw OutOfBudget("the costs outgrow 29 bits");
}

void TableSearch::bound_cache() {
  if (columns_.bytes() + runs_.cache_bytes() <= tuning_.cache_bytes) return;
  columns_.clear();
  runs_.clear_cache();
}

void TableSearch::start_stretch(const Checkpoint& checkpoint) {
  bound_cache();
  sweep_.start(checkpoint.column, std::min(checkpoint.end, tuning_.stretch + Sweep::kSpan));
}

/// Moves `at` back by a block, or by a span of blocks with one cap. Returns how much the minimum grew.
std::uint64_t TableSearch::step_back(WordView trace, std::size_t begin, std::size_t& at) {
  const std::size_t end = at;
  const std::uint8_t level = levels_[(end - 1) / kBlock];
  at = (end - 1) / kBlock * kBlock;
  if (sweep_.wants_span() && end % kBlock == 0 && end - begin >= Sweep::kSpan) {
    const auto levels = std::span(levels_).first(end / kBlock).last(Sweep::kSpan / kBlock);
    if (std::ranges::count(levels, level) == std::ssize(levels)) at = end - Sweep::kSpan;
  }
  return sweep_.back(trace.subspan(at, end - at), level);
}

/// Leaves the checkpoints, the steps of the trace's first stretch, and in `result` the bound that they give.
void TableSearch::sweep_back(WordView trace, bool may_cap, const Budget& budget, Explained& result) {
  const auto add_checkpoint = [&](std::size_t end, Id column) {
    checkpoints_.push_back({end, {columns_[column].begin(), columns_[column].end()}});
    if (checkpoints_.size() * automaton_->size() * sizeof(Cost) > budget.memory()) {
      throw OutOfBudget("the checkpoints outgrow the memory");
    }
    start_stretch(checkpoints_.back());
  };
  checkpoints_.clear();
  add_checkpoint(trace.size(), columns_.last());
  const std::uint64_t work_before = columns_.work();
  std::uint64_t total = 0;
  for (std::size_t at = trace.size(); at > 0;) {
    budget.check();
    const std::uint64_t allowed = tuning_.work_before_capping + tuning_.work_per_event * (trace.size() - at);
    if (may_cap && columns_.work() - work_before > allowed) {
      std::fill_n(levels_.begin(), (at - 1) / kBlock + 1, 0);
      may_cap = false;
    }
    total += step_back(trace, 0, at);
    result.lower_bound = std::max(result.lower_bound, total);
    const bool full = sweep_.steps().size() > tuning_.stretch || columns_.bytes() > tuning_.cache_bytes;
    if (full && at > 0) add_checkpoint(at, sweep_.column());
  }
  if (const Cost first = columns_[sweep_.column()][0]; first != kNever) result.lower_bound = total + first;
}

void TableSearch::recompute(WordView trace, std::size_t begin, const Checkpoint& checkpoint,
                            const Budget& budget) {
  start_stretch(checkpoint);
  for (std::size_t at = checkpoint.end; at > begin;) {
    budget.check();
    step_back(trace, begin, at);
  }
}

/// A run that costs `cost`, or nothing after raising the caps wherever all runs got stuck.
std::optional<Explanation> TableSearch::follow(WordView trace, std::uint64_t cost, const Budget& budget) {
  runs_.begin(trace);
  std::vector<std::size_t> stuck;
  std::size_t begin = 0;
  for (auto checkpoint = checkpoints_.rbegin(); checkpoint != checkpoints_.rend(); ++checkpoint) {
    if (begin > 0) recompute(trace, begin, *checkpoint, budget);
    for (WordView left = runs_.coast(sweep_.steps()); !left.empty();
         left = runs_.coast(left.first(left.size() - 1))) {
      const auto at = static_cast<Id>(checkpoint->end - left.size());
      if (!runs_.pass(at, left.back())) stuck.push_back(at / kBlock);
      if (at % kBlock != 0) continue;
      budget.check();
      if (runs_.bytes() > budget.memory()) throw OutOfBudget("the tied runs outgrow the memory");
    }
    begin = checkpoint->end;
  }
  if (stuck.empty()) return runs_.finish(columns_.add(checkpoints_[0].column), cost);
  raise_caps(stuck);
  return std::nullopt;
}

void TableSearch::raise_caps(const std::vector<std::size_t>& blocks) {
  std::size_t raised = 0;
  for (const std::size_t block : blocks) {
    raised = std::max(raised, block == 0 ? 0 : block - 1);
    for (; raised <= block + 1 && raised < levels_.size(); ++raised) {
      if (levels_[raised] < Columns::kUncapped) ++levels_[raised];
    }
  }
}

}  // namespace misstep
