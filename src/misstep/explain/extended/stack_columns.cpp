#include "misstep/explain/extended/stack_columns.hpp"

#include <tuple>

#include "misstep/base/error.hpp"

namespace misstep {
namespace {

using Move = PushdownSpace::Move;

constexpr std::uint64_t kEffortPerStep = 40;
// Waves of silent moves in one column, beyond one for each event so far, after which they count as endless.
constexpr std::size_t kMostSilentWaves = 2000;

}  // namespace

std::span<const StackColumns::Entry> StackColumns::column(std::size_t at) const {
  return std::span(entries_).first(at + 1 < size() ? starts_[at + 1] : entries_.size()).subspan(starts_[at]);
}

std::uint64_t StackColumns::effort() const {
  return kEffortPerStep * (offers_ + sets_.work() + size()) + problem_.space.effort();
}

std::optional<std::uint64_t> StackColumns::within_limit(std::uint64_t cost, std::optional<Cost> price) {
  if (!price) return std::nullopt;
  cost += *price;
  if (cost <= limit_) return cost;
  excess_ = std::min(excess_.value_or(cost), cost - limit_);
  return std::nullopt;
}

void StackColumns::offer(const Move& move, Set stacks, std::uint64_t cost) {
  ++offers_;
  if (move.pop != kNone) stacks = sets_.popped(stacks, move.pop);
  if (stacks != StackSets::kNoStack) arrivals_.push_back({cost, move.to, move.push, stacks});
}

// The stacks of arrivals at one control, which are ordered by what they push.
StackColumns::Set StackColumns::gather(std::span<const Arrival> arrivals) {
  Set unpushed = StackSets::kNoStack;
  branches_.clear();
  for (const Arrival& arrival : arrivals) {
    if (arrival.push == kNone) {
      unpushed = sets_.united(unpushed, arrival.stacks);
    } else if (!branches_.empty() && branches_[branches_.size() - 2] == arrival.push) {
      branches_.back() = sets_.united(branches_.back(), arrival.stacks);
    } else {
      branches_.insert(branches_.end(), {arrival.push, arrival.stacks});
    }
  }
  return branches_.empty() ? unpushed : sets_.united(unpushed, sets_.pushed(branches_));
}

void StackColumns::enter(Id control, Set stacks, std::uint64_t cost) {
  if (control >= latest_.size()) latest_.resize(control + 1);
  std::size_t& latest = latest_[control];
  const bool known =
      latest >= starts_.back() && latest < entries_.size() && entries_[latest].control == control;
  if (known) {
    stacks = sets_.united(stacks, entries_[latest].stacks);
    if (stacks == entries_[latest].stacks) return;
  }
  if (!known || entries_[latest].cost < cost) {
    latest = entries_.size();
    entries_.emplace_back();
  }
  entries_[latest] = {control, stacks, cost};
  for (const Move& move : problem_.space.moves(control, kNone)) offer(move, stacks, cost);
  const auto inserted = within_limit(cost, problem_.rules.price(EditOp::kInsert));
  if (!inserted) return;
  for (const Move& move : problem_.space.moves(control)) {
    if (move.event != kNone) offer(move, stacks, *inserted);
  }
}

void StackColumns::open_column() {
  starts_.push_back(entries_.size());
  waves_ = 0;
  resume();
}

void StackColumns::resume() {
  for (; !complete() && effort() < pause_at_; ++waves_) {
    budget_.check();
    const std::size_t bytes = sets_.bytes() + entries_.capacity() * sizeof(Entry) +
                              2 * arrivals_.capacity() * sizeof(Arrival) + problem_.space.bytes();
    if (bytes > budget_.memory()) throw OutOfBudget("the search no longer fits in memory");
    if (waves_ > kMostSilentWaves + size()) throw OutOfBudget("silent moves do not come to an end");
    const std::uint64_t cost =
        std::min_element(arrivals_.begin(), arrivals_.end(), [](const auto& a, const auto& b) {
          return a.cost < b.cost;
        })->cost;
    const auto cheapest = std::partition(arrivals_.begin(), arrivals_.end(),
                                         [&](const Arrival& each) { return each.cost > cost; });
    batch_.assign(cheapest, arrivals_.end());
    arrivals_.erase(cheapest, arrivals_.end());
    std::sort(batch_.begin(), batch_.end(), [](const Arrival& a, const Arrival& b) {
      return std::tie(a.control, a.push, a.stacks) < std::tie(b.control, b.push, b.stacks);
    });
    for (auto first = batch_.begin(); first != batch_.end();) {
      const Id control = first->control;
      const auto last =
          std::find_if(first, batch_.end(), [&](const Arrival& each) { return each.control != control; });
      enter(control, gather({first, last}), cost);
      first = last;
    }
  }
}

void StackColumns::start(std::span<const Id> controls, Set stacks, std::uint64_t limit) {
  entries_.clear();
  starts_.clear();
  excess_.reset();
  limit_ = limit;
  for (const Id control : controls) offer({.to = control}, stacks, 0);
  open_column();
}

void StackColumns::cut_back(std::size_t count) {
  entries_.resize(starts_[count]);
  starts_.resize(count);
}

void StackColumns::advance(Id event, std::uint64_t limit) {
  limit_ = limit;
  for (const auto& [control, stacks, cost] : last()) {
    if (!within_limit(cost, 0)) break;
    for (const Move& move : problem_.space.moves(control, event)) offer(move, stacks, cost);
    if (const auto deleted = within_limit(cost, problem_.rules.price(EditOp::kDelete))) {
      offer({.to = control}, stacks, *deleted);
    }
    const auto substituted = within_limit(cost, problem_.rules.price(EditOp::kSubstitute));
    if (!substituted) continue;
    for (const Move& move : problem_.space.moves(control)) {
      if (move.event != kNone && move.event != event) offer(move, stacks, *substituted);
    }
  }
  open_column();
}

}  // namespace misstep
