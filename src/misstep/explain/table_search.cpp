#include "misstep/explain/table_search.hpp"

#include "misstep/base/error.hpp"
#include "misstep/explain/best_first.hpp"
#include "misstep/explain/estimates.hpp"

namespace misstep {
namespace {

constexpr std::size_t kBlock = 32;
constexpr int kCappedRounds = 8;

}  // namespace

TableSearch::TableSearch(std::unique_ptr<Automaton> automaton, const SearchOptions& options,
                         const Tuning& tuning)
    : automaton_(std::move(automaton)),
      options_(options),
      tuning_(tuning),
      subsets_(*automaton_),
      liveness_(*automaton_),
      columns_(*automaton_, uniform_prices(options.rules, automaton_->events().size()),
               options.rules.prefix) {}

Explained TableSearch::explain(WordView trace, std::size_t top, const Budget& budget) {
  Explained result;
  try {
    if (!automaton_->has_inputs()) {
      if (subsets_.accepts(trace, options_.rules.prefix, budget)) {
        result.explanations.emplace_back();
      } else {
        result.lower_bound = 1;
      }
    }
    if (result.explanations.empty()) find_cheapest(trace, budget, result);
    if (top == 1 || result.explanations.empty()) return result;

    if (columns_.bytes() > tuning_.cache_bytes) columns_.clear();
    const CostToGo exact(columns_, trace, budget);
    const Pursuit pursuit{.top = top, .estimate = [&](Id at, State state) { return exact.from(at, state); }};
    Explained many = best_first(*automaton_, liveness_, trace, options_, pursuit, budget);
    if (!many.explanations.empty()) return many;
  } catch (const OutOfBudget&) {  // NOLINT(bugprone-empty-catch): what was found so far is returned
  }
  result.optimal = false;
  return result;
}

void TableSearch::find_cheapest(WordView trace, const Budget& budget, Explained& result) {
  levels_.assign(trace.size() / kBlock + 1, Columns::kUncapped);
  for (int round = 0; round <= kCappedRounds; ++round) {
    if (round == kCappedRounds) std::ranges::fill(levels_, Columns::kUncapped);
    sweep_back(trace, round == 0, budget, result);
    if (columns_[steps_.back().column][0] == kNever) return;
    if (auto found = follow(trace, result.lower_bound, budget)) {
      result.explanations.push_back(std::move(*found));
      return;
    }
  }
  throw OutOfBudget("the costs outgrow 29 bits");
}

void TableSearch::start_stretch(const Checkpoint& checkpoint) {
  if (columns_.bytes() > tuning_.cache_bytes) columns_.clear();
  steps_.clear();
  steps_.reserve(std::min(checkpoint.end, tuning_.stretch + kBlock) + 1);
  steps_.push_back({columns_.add(checkpoint.column), 0});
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
    const std::size_t block = (at - 1) / kBlock;
    const std::uint64_t allowed = tuning_.work_before_capping + tuning_.work_per_event * (trace.size() - at);
    if (may_cap && columns_.work() - work_before > allowed) {
      std::fill_n(levels_.begin(), block + 1, 0);
      may_cap = false;
    }
    Id column = steps_.back().column;
    while (at > block * kBlock) {
      const Columns::Step step = columns_.before(column, trace[--at], levels_[block]);
      steps_.push_back(step);
      column = step.column;
      total += step.increase;
    }
    result.lower_bound = std::max(result.lower_bound, total);
    const bool full = steps_.size() > tuning_.stretch || columns_.bytes() > tuning_.cache_bytes;
    if (full && at > 0) add_checkpoint(at, column);
  }
  if (const Cost first = columns_[steps_.back().column][0]; first != kNever)
    result.lower_bound = total + first;
}

void TableSearch::recompute(WordView trace, std::size_t begin, const Checkpoint& checkpoint,
                            const Budget& budget) {
  start_stretch(checkpoint);
  Id column = steps_.back().column;
  for (std::size_t at = checkpoint.end; at-- > begin;) {
    if (at % kBlock == 0) budget.check();
    const Columns::Step step = columns_.before(column, trace[at], levels_[at / kBlock]);
    steps_.push_back(step);
    column = step.column;
  }
}

/// A run that costs `cost`, or nothing after raising the caps wherever all runs got stuck.
std::optional<Explanation> TableSearch::follow(WordView trace, std::uint64_t cost, const Budget& budget) {
  CheapestRuns runs(*automaton_, options_.rules, trace);
  runs.restart(0);
  std::vector<std::size_t> stuck;
  Id at = 0;
  for (auto checkpoint = checkpoints_.rbegin(); checkpoint != checkpoints_.rend(); ++checkpoint) {
    if (at > 0) recompute(trace, at, *checkpoint, budget);
    CheapestRuns::Column here = columns_[steps_.back().column];
    for (std::size_t left = checkpoint->end - at; left > 0; --left, ++at) {
      const CheapestRuns::Column next = columns_[steps_[left - 1].column];
      if (!runs.pass(at, here, steps_[left].increase, next)) {
        stuck.push_back(at / kBlock);
        runs.restart(static_cast<State>(std::ranges::min_element(next) - next.begin()));
      }
      here = next;
      if (at % 1024 == 0 && (budget.spent() || runs.bytes() > budget.memory()))
        throw OutOfBudget(Budget::reason());
    }
  }
  if (stuck.empty()) return runs.finish(columns_[steps_[0].column], cost);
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
