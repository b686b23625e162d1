#include "misstep/explain/extended/few_errors.hpp"

#include <array>
#include <numeric>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/explain/extended/summaries.hpp"

namespace misstep {
namespace {

constexpr std::uint64_t kEffortPerPass = 10'000;
constexpr std::uint64_t kEffortToFinishARun = 2'000'000'000;

class StretchFinder {
 public:
  StretchFinder(const StackProblem& problem, Id states, const Budget& budget)
      : trace_(problem.trace), columns_(problem, budget), states_(states) {
    std::iota(states_.begin(), states_.end(), 0);
  }

  // The first event from `first` on that no run gets past, or `end`.
  Id first_failure(Id first, Id end) {
    columns_.start(states_, StackSets::kEveryStack, 0);
    for (Id at = first; at < end; ++at) {
      columns_.advance(trace_[at], 0);
      if (columns_.last().empty()) return at;
    }
    return end;
  }

  // The latest start from which no run gets past `last`, given that none does from `first`.
  Id latest_start(Id first, Id last) {
    Id sound = last + 1;
    for (Id stride = 1; sound - first > 1; stride = std::min(2 * stride, last)) {
      const Id tried = sound - std::min(stride, (sound - first) / 2);
      (first_failure(tried, last + 1) > last ? sound : first) = tried;
    }
    return first;
  }

 private:
  WordView trace_;
  StackColumns columns_;
  std::vector<Id> states_;
};

std::pair<Cost, Cost> price_range(const EditRules& rules) {
  Cost least = 2 * EditRules::kMaxPrice;
  Cost most = 0;
  for (const std::optional<Cost> price : rules.prices) {
    least = std::min(least, price.value_or(least));
    most = std::max(most, price.value_or(most));
  }
  return {least, most};
}

// The same rules, with all prices raised alike until any two edits cost more than any one.
EditRules levelled(EditRules rules) {
  const auto [least, most] = price_range(rules);
  for (std::optional<Cost>& price : rules.prices) {
    if (price && 2 * least <= most) *price += most - 2 * least + 1;
  }
  return rules;
}

}  // namespace

std::vector<FaultyStretch> faulty_stretches(const StackProblem& problem, Id states, const Budget& budget) {
  const auto price = [&](EditOp op) { return problem.rules.price(op).value_or(EditRules::kMaxPrice); };
  const Cost at_event = std::min(price(EditOp::kDelete), price(EditOp::kSubstitute));
  const auto end = static_cast<Id>(problem.trace.size());
  std::vector<FaultyStretch> stretches;
  StretchFinder finder(problem, states, budget);
  try {
    for (Id from = 0, last = 0; (last = finder.first_failure(from, end)) < end; from = last + 1) {
      const Id first = finder.latest_start(from, last);
      stretches.push_back(
          {first, last, first == last ? at_event : std::min(at_event, price(EditOp::kInsert))});
    }
  } catch (const OutOfBudget&) {
    return stretches;
  }
  return stretches;
}

FewErrorsSearch::FewErrorsSearch(const StackProblem& problem, std::span<const FaultyStretch> stretches,
                                 const Budget& budget)
    : problem_(problem), levelled_(levelled(problem.rules)), stretches_(stretches), budget_(budget) {}

StackProblem FewErrorsSearch::pass_problem() const {
  return {problem_.space, problem_.trace, bound_ ? problem_.rules : levelled_};
}

std::uint64_t FewErrorsSearch::limit(std::size_t at) {
  if (!bound_) {
    const auto [least, most] = price_range(levelled_);
    return (at == 0 ? 0 : columns_->last()[0].cost) + (at <= last_to_edit_ ? most : least - 1);
  }
  for (; next_stretch_ < stretches_.size() && stretches_[next_stretch_].first < at; ++next_stretch_) {
    price_to_come_ -= stretches_[next_stretch_].price;
  }
  return *bound_ - price_to_come_;
}

void FewErrorsSearch::begin_pass(DistanceBounds& bounds) {
  next_stretch_ = 0;
  price_to_come_ = 0;
  for (const FaultyStretch& stretch : stretches_) price_to_come_ += stretch.price;
  bounds.raise(price_to_come_);
  ++passes_;
  bound_ = passes_ == 2 || passes_ == 3 ? std::nullopt : std::optional(bounds.lower);
  last_to_edit_ = passes_ == 2 ? 0 : SIZE_MAX;
  columns_.emplace(pass_problem(), budget_);
  columns_->pause_at(0);
  columns_->start(std::array{problem_.space.start()}, StackSets::kEmptyStack, limit(0));
}

// Of the entries in which the word may end; if `accepted`, also the run.
const StackColumns::Entry* FewErrorsSearch::cheapest_end(bool accepted) {
  PushdownSpace& space = problem_.space;
  for (const StackColumns::Entry& entry : columns_->last()) {
    if (space.ended(entry.control) == kNone) continue;
    const bool stack_fits = !space.end_empty() || columns_->sets().has_empty_stack(entry.stacks);
    if (!accepted || (stack_fits && space.accepting(entry.control))) return &entry;
  }
  return nullptr;
}

// Follows the run to `end` by the cheapest way on to acceptance.
void FewErrorsSearch::finish_run(const StackColumns::Entry& end, DistanceBounds& bounds) {
  const Word stack = columns_->sets().some_stack(end.stacks);
  DistanceBounds rest;
  SummarySearch({problem_.space, {}, problem_.rules}, end.control, stack, budget_)
      .work(rest, kEffortToFinishARun);
  if (!rest.best) return;
  Explanation whole = trace_back(pass_problem(), *columns_, end, stack);
  whole.cost = rest.best->cost;
  for (const Edit& edit : whole.edits) whole.cost += problem_.rules.price(edit.op).value_or(0);
  whole.inputs.insert(whole.inputs.end(), rest.best->inputs.begin(), rest.best->inputs.end());
  for (const Edit& edit : rest.best->edits) {
    whole.edits.push_back({edit.op, static_cast<Id>(problem_.trace.size()), edit.event});
  }
  bounds.offer(std::move(whole));
}

void FewErrorsSearch::end_pass(DistanceBounds& bounds) {
  const StackColumns::Entry* end = cheapest_end(!problem_.rules.prefix);
  if (bound_) {
    const std::optional<std::uint64_t> excess = columns_->excess();
    bounds.raise(end != nullptr ? end->cost : excess ? *bound_ + *excess : DistanceBounds::kNoExplanation);
  } else if (end == nullptr) {
    end = cheapest_end(false);
  }
  if (end != nullptr) finish_run(*end, bounds);
  columns_.reset();
  if (bound_ && end != nullptr && !bounds.met()) throw OutOfBudget("the closest prefix cannot be continued");
}

// If the pass got stuck where it may not edit, lets it, and goes back a few events.
bool FewErrorsSearch::back_off() {
  constexpr std::size_t kEventsBack = 4;
  const std::size_t stuck = columns_->size() - 1;
  if (!columns_->last().empty() || stuck <= last_to_edit_) return false;
  last_to_edit_ = stuck;
  columns_->cut_back(stuck - std::min(stuck - 1, kEventsBack));
  return true;
}

bool FewErrorsSearch::passed() const {
  return columns_->complete() && (columns_->size() > problem_.trace.size() || columns_->last().empty());
}

void FewErrorsSearch::work(DistanceBounds& bounds, std::uint64_t effort) {
  while (effort > 0 && !bounds.met()) {
    if (!columns_ || (bound_ && *bound_ < bounds.lower)) begin_pass(bounds);
    const std::uint64_t before = columns_->effort();
    columns_->pause_at(std::max(effort, before + effort));
    for (columns_->resume(); columns_->complete() && (back_off() || !passed());) {
      columns_->advance(problem_.trace[columns_->size() - 1], limit(columns_->size()));
    }
    if (!passed()) return;
    effort -= std::min(effort, columns_->effort() - before + kEffortPerPass);
    end_pass(bounds);
  }
}

}  // namespace misstep
