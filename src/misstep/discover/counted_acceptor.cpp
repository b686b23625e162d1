#include "misstep/discover/counted_acceptor.hpp"

#include <algorithm>
#include <bit>

namespace misstep::discovery {
namespace {

CountedAcceptor::Counts without_zeros(const std::vector<Id>& counts) {
  CountedAcceptor::Counts found;
  for (Id symbol = 0; symbol < counts.size(); ++symbol) {
    if (counts[symbol] > 0) found.emplace_back(symbol, counts[symbol]);
  }
  return found;
}

}  // namespace

CountedAcceptor::CountedAcceptor(const PrefixTree& tree, const Mealy& machine)
    : tree_(tree),
      symbols_(machine.input_count()),
      event_code_(event_code(symbols_)),
      arrows_(std::size_t{machine.state_count()} * symbols_),
      totals_(machine.state_count()),
      entries_(arrows_.size()),
      arrows_with_(symbols_),
      states_(tree.size()),
      entered_(arrows_.size()),
      draft_of_(arrows_.size(), kNone),
      seen_in_(tree.size()) {
  std::vector<Arrow> counted(arrows_.size());
  for (Id node = 1; node < tree.size(); ++node) {
    const Id arrow = arrow_into(node);
    const bool ends = tree[node].symbol + 1 == symbols_;
    states_[node] = ends ? 0 : machine.move(states_[tree[node].from], tree[node].symbol).to;
    counted[arrow] = {states_[node], counted[arrow].count + tree[node].count};
    entered_[arrow].nodes.push_back(node);
  }
  for (Id arrow = 0; arrow < counted.size(); ++arrow) {
    if (counted[arrow].count > 0) set(arrow, counted[arrow]);
  }
}

Mealy CountedAcceptor::table() const {
  Mealy machine(state_count(), symbols_);
  for (Id arrow = 0; arrow < arrows_.size(); ++arrow) {
    const State from = arrow / symbols_;
    const Id symbol = arrow % symbols_;
    if (count(arrow) > 0) machine.set(from, symbol, {0, symbol + 1 == symbols_ ? from : target(arrow)});
  }
  return reachable_part(machine);
}

State CountedAcceptor::empty_state() {
  const auto state = static_cast<State>(std::ranges::find(totals_, 0) - totals_.begin());
  if (state < state_count()) return state;
  if (state >= kMostStates) return kNone;
  totals_.push_back(0);
  arrows_.resize(arrows_.size() + symbols_);
  entries_.resize(arrows_.size());
  entered_.resize(arrows_.size());
  draft_of_.resize(arrows_.size(), kNone);
  return state;
}

const CountedAcceptor::Entered& CountedAcceptor::entered_by(Id arrow) {
  Entered& entered = entered_[arrow];
  if (!std::exchange(entered.stale, false)) return entered;
  std::vector<Id>& nodes = entered.nodes;
  work_ += nodes.size();
  std::erase_if(nodes, [&](Id node) { return arrow_into(node) != arrow; });
  if (!std::ranges::is_sorted(nodes)) std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  std::vector<Id> counts(symbols_);
  for (const Id node : nodes) {
    for (Id child = tree_.first(node); child != kNone; child = tree_[child].next)
      counts[tree_[child].symbol] += tree_[child].count;
  }
  entered.next = without_zeros(counts);
  return entered;
}

CountedAcceptor::Counts CountedAcceptor::following(std::span<const Id> arrows) {
  std::vector<Id> counts(symbols_);
  for (const Id arrow : arrows) {
    for (const auto& [symbol, count] : entered_by(arrow).next) counts[symbol] += count;
  }
  return without_zeros(counts);
}

void CountedAcceptor::add_entry(Id symbol, State to, int change) {
  if (symbol + 1 == symbols_) return;
  Id& here = entries_[to * symbols_ + symbol];
  Id& all = arrows_with_[symbol];
  length_ -= target_code_.of_count(here) + target_code_.of_total(all);
  here += change;
  all += change;
  length_ += target_code_.of_count(here) + target_code_.of_total(all);
}

void CountedAcceptor::set(Id arrow, Arrow value) {
  if (value.count == 0) value.to = kNone;
  const Arrow old = std::exchange(arrows_[arrow], value);
  std::uint64_t& total = totals_[arrow / symbols_];
  length_ -= event_code_.of_count(old.count) + event_code_.of_total(total);
  states_in_use_ -= total > 0 ? 1 : 0;
  total = total + value.count - old.count;
  states_in_use_ += total > 0 ? 1 : 0;
  length_ += event_code_.of_count(value.count) + event_code_.of_total(total);
  if (old.to == value.to) return;
  if (old.count > 0) add_entry(arrow % symbols_, old.to, -1);
  if (value.count > 0) add_entry(arrow % symbols_, value.to, 1);
}

CountedAcceptor::Arrow& CountedAcceptor::draft(Id arrow) {
  if (draft_of_[arrow] == kNone) {
    draft_of_[arrow] = static_cast<Id>(drafts_.size());
    drafts_.emplace_back(arrow, arrows_[arrow]);
  }
  return drafts_[draft_of_[arrow]].second;
}

double CountedAcceptor::exchange_drafts(double price) {
  const double before = length_ + price * states_in_use_;
  for (auto& [arrow, value] : drafts_) {
    const Arrow old = arrows_[arrow];
    set(arrow, std::exchange(value, old));
  }
  return length_ + price * states_in_use_ - before;
}

bool CountedAcceptor::is_hopeless(double price) {
  // What is saved only at the very end is the price of states, and a few nats for each arrow that goes.
  constexpr double kNatsForArrow = 5;
  const std::vector<std::pair<Id, Arrow>> drafts = drafts_;
  const double loss = exchange_drafts(0);
  exchange_drafts(0);
  drafts_ = drafts;
  return loss > price + kNatsForArrow * static_cast<double>(drafts_.size());
}

bool CountedAcceptor::rerun_from(Id root, double price) {
  constexpr std::size_t kFirstCheck = 256;
  moved_.emplace_back(root, draft(arrow_into(root)).to);
  for (std::size_t at = moved_.size() - 1; at < moved_.size(); ++at) {
    if (at >= kFirstCheck && std::has_single_bit(at) && is_hopeless(price)) return false;
    const auto [node, state] = moved_[at];
    for (Id child = tree_.first(node); child != kNone; child = tree_[child].next) {
      seen_in_[child] = tries_;
      draft(arrow_into(child)).count -= tree_[child].count;
      Arrow& taken = draft(state * symbols_ + tree_[child].symbol);
      taken.count += tree_[child].count;
      if (taken.to == kNone) taken.to = states_[child];
      if (taken.to != states_[child]) moved_.emplace_back(child, taken.to);
    }
  }
  return true;
}

bool CountedAcceptor::redirect(std::span<const Id> arrows, State state, double price) {
  constexpr double kLeastGain = 1e-3;  // above rounding errors, so that no change is undone again
  ++tries_;
  drafts_.clear();
  moved_.clear();
  std::vector<Id> roots;
  for (const Id arrow : arrows) {
    if (count(arrow) == 0 || target(arrow) == state) continue;
    draft(arrow).to = state;
    const std::vector<Id>& nodes = entered_by(arrow).nodes;
    std::vector<Id> merged(roots.size() + nodes.size());
    std::ranges::merge(roots, nodes, merged.begin());
    roots = std::move(merged);
  }
  const bool finished = std::ranges::all_of(
      roots, [&](Id root) { return seen_in_[root] == tries_ || rerun_from(root, price); });
  work_ += roots.size() / 4 + moved_.size();
  for (const auto& [arrow, value] : drafts_) draft_of_[arrow] = kNone;
  if (!finished) return false;
  if (exchange_drafts(price) > -kLeastGain) {
    exchange_drafts(price);
    return false;
  }
  for (const auto& [arrow, old] : drafts_) entered_[arrow].stale = true;
  for (const auto& [node, moved_to] : moved_) {
    states_[node] = moved_to;
    for (Id child = tree_.first(node); child != kNone; child = tree_[child].next)
      entered_[arrow_into(child)].nodes.push_back(child);
  }
  return true;
}

}  // namespace misstep::discovery
