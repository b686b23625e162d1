#include "misstep/explain/best_first/space_search.hpp"

#include "misstep/base/error.hpp"

namespace misstep {
namespace {

using Order = Pursuit::Order;

constexpr std::uint64_t kShortSearch = 20'000;
constexpr std::uint64_t kStepsPerEvent = 200;
/// A table is used before a long search if its moves times the trace's events are below this.
constexpr std::uint64_t kAffordableCells = 1'000'000'000;
constexpr unsigned kMostHalvings = 7;

/// Merges what one more attempt found, and says whether that settles it.
bool settles(Explained found, Explained& best) {
  found.lower_bound = std::max(found.lower_bound, best.lower_bound);
  if (!found.optimal && found.explanations.size() <= best.explanations.size()) {
    found.explanations = std::move(best.explanations);
  }
  best = std::move(found);
  return best.optimal;
}

}  // namespace

SpaceSearch::SpaceSearch(std::unique_ptr<StateSpace> space, const SearchOptions& options, Id small, Id large)
    : space_(std::move(space)), options_(options), small_(small), large_(large), liveness_(*space_) {}

void SpaceSearch::expand_up_to(Id states, const Budget& budget) {
  states = std::min(states, kHuge / dearest_edit(options_.rules) - 1);
  if (table_ || expanded_up_to_ >= states) return;
  if (auto automaton = Automaton::expand(*space_, states, budget)) {
    table_.emplace(std::move(automaton), options_, TableSearch::Tuning{});
  }
  expanded_up_to_ = states;
}

bool SpaceSearch::is_small(const Budget& budget) {
  expand_up_to(small_, budget);
  return table_ && expanded_up_to_ <= small_;
}

Explained SpaceSearch::explain(WordView trace, std::size_t top, const Budget& budget) {
  Explained best{.optimal = false};
  try {
    if (is_small(budget)) return table_->explain(trace, top, budget);
    if (top == 1 && walks(trace, budget)) return {.explanations = {Explanation{}}};
    search_large(trace, top, budget, best);
  } catch (const OutOfBudget&) {  // NOLINT(bugprone-empty-catch): `best` is unproved, and says so
  }
  return best;
}

/// Whether a short search, depth first, finds a run that needs no edit and has no inputs to report.
bool SpaceSearch::walks(WordView trace, const Budget& budget) {
  const std::uint64_t first_block = std::exchange(blocks_, blocks_ + trace.size() / 64 + 1);
  const auto met_before = [&](Id at, State state) {
    if (state >= met_.size()) met_.resize(state + 1);
    Met& met = met_[state];
    if (met.block != first_block + at / 64) met = {first_block + at / 64};
    const std::uint64_t place = std::uint64_t{1} << (at % 64);
    return (std::exchange(met.places, met.places | place) & place) != 0;
  };
  std::vector<std::pair<Id, State>> waiting{{0, space_->start()}};
  std::vector<StateSpace::Move> moves;
  for (std::uint64_t steps = 0; !waiting.empty() && steps < kShortSearch + kStepsPerEvent * trace.size();) {
    const auto [at, state] = waiting.back();
    waiting.pop_back();
    if (met_before(at, state)) continue;
    budget.check();
    if (waiting.size() * sizeof(waiting[0]) + met_.size() * sizeof(Met) + space_->bytes() >
        budget.memory() / 2)
      return false;
    if (at == trace.size() && liveness_.may_end(state, options_.rules.prefix, budget)) return true;
    space_->moves(state, moves);
    steps += moves.size() + 1;
    for (const StateSpace::Move& move : moves) {
      if (move.input != kNone) return false;
      if (move.event == kNone) waiting.emplace_back(at, move.to);
    }
    for (const StateSpace::Move& move : moves) {
      if (at < trace.size() && move.event == trace[at]) waiting.emplace_back(at + 1, move.to);
    }
  }
  return false;
}

void SpaceSearch::search_large(WordView trace, std::size_t top, const Budget& budget, Explained& best) {
  const std::uint64_t allowance = kStepsPerEvent * (trace.size() + 1) * top;
  const auto attempt = [&](const Estimate& estimate, Order order, std::uint64_t steps) {
    const Pursuit pursuit{top, estimate, order, std::max(steps, steps + allowance)};
    return settles(best_first(*space_, liveness_, trace, options_, pursuit, budget), best);
  };
  if (attempt({}, Order::kFair, kShortSearch)) return;

  if (!views_) views_.emplace(*space_, options_.rules, budget);
  const Estimate estimate = views_->empty() ? Estimate{} : views_->estimate(trace, budget);
  if (estimate && attempt(estimate, Order::kDeep, 10 * kShortSearch)) return;

  expand_up_to(large_, budget);
  const std::uint64_t steps = options_.max_work >> std::min(failures_, kMostHalvings);
  const bool affordable = table_ && table_->automaton().move_count() * trace.size() < kAffordableCells;
  if (!affordable && attempt(estimate, estimate ? Order::kDeep : Order::kFair, steps)) return;
  if (table_ && settles(table_->explain(trace, top, budget), best)) return;

  ++failures_;
  if (!best.explanations.empty()) return;
  const Pursuit greedy{1, estimate, Order::kGreedy, steps / 2 + 10 * allowance};
  best.explanations = best_first(*space_, liveness_, trace, options_, greedy, budget).explanations;
  best.optimal = top == 1 && !best.explanations.empty() && best.explanations[0].cost == best.lower_bound;
}

}  // namespace misstep
