#include "misstep/discover/prefix_tree.hpp"

#include <algorithm>

namespace misstep::discovery {

Id PrefixTree::find(Id node, Id symbol) const {
  Id arc = first_[node];
  while (arc != kNone && arcs_[arc].symbol != symbol) arc = arcs_[arc].next;
  return arc;
}

Id PrefixTree::add(Id node, Id symbol, Id count, Output output) {
  Id arc = find(node, symbol);
  if (arc == kNone) {
    arc = size();
    arcs_.push_back({.symbol = symbol, .from = node, .to = arc, .next = std::exchange(first_[node], arc)});
    first_.push_back(kNone);
  }
  join(arcs_[arc], {.count = count, .output = output, .lead = count});
  journal_.clear();
  return arc;
}

void PrefixTree::set(Id& place, Id value) { journal_.emplace_back(&place, std::exchange(place, value)); }

void PrefixTree::join(Arc& kept, const Arc& added) {
  set(kept.count, kept.count + added.count);
  if (kept.output == added.output) return set(kept.lead, kept.lead + added.lead);
  if (kept.lead < added.lead) set(kept.output, added.output);
  set(kept.lead, std::max(kept.lead, added.lead) - std::min(kept.lead, added.lead));
}

bool PrefixTree::merge(Id arc, Id node, const Check& check) {
  journal_.clear();
  pending_.assign(1, {node, arcs_[arc].to});
  set(arcs_[arc].to, node);
  // Breadth first, as the arcs nearest the top have the most cases, and so refuse a merge soonest.
  for (std::size_t at = 0; at < pending_.size(); ++at) {
    const auto [kept, gone] = pending_[at];
    for (Id added = first_[gone], next = kNone; added != kNone; added = next) {
      next = arcs_[added].next;
      const Id same = find(kept, arcs_[added].symbol);
      if (same == kNone) {
        set(arcs_[added].next, first_[kept]);
        set(first_[kept], added);
        continue;
      }
      if (!check(arcs_[same], arcs_[added])) return false;
      join(arcs_[same], arcs_[added]);
      pending_.emplace_back(arcs_[same].to, arcs_[added].to);
    }
  }
  return true;
}

void PrefixTree::undo() {
  for (; !journal_.empty(); journal_.pop_back()) *journal_.back().first = journal_.back().second;
}

std::optional<Mealy> merge_red_blue(PrefixTree& tree, Id symbols, Id end, Id most_states,
                                    const std::function<bool(Id arc, std::span<const Id> reds)>& merge,
                                    const Budget& budget) {
  std::vector<Id> reds{0};
  std::vector<State> state_of(tree.size(), kNone);
  state_of[0] = 0;
  const auto heaviest_blue = [&] {
    Id best = kNone;
    for (const Id red : reds) {
      for (Id arc = tree.first(red); arc != kNone; arc = tree[arc].next) {
        const bool blue = tree[arc].symbol != end && state_of[tree[arc].to] == kNone;
        if (blue && (best == kNone || tree[arc].count > tree[best].count)) best = arc;
      }
    }
    return best;
  };
  for (Id arc = heaviest_blue(); arc != kNone; arc = heaviest_blue()) {
    budget.check();
    if (merge(arc, reds)) continue;
    if (reds.size() == most_states) return std::nullopt;
    state_of[tree[arc].to] = static_cast<State>(reds.size());
    reds.push_back(tree[arc].to);
  }
  Mealy machine(static_cast<Id>(reds.size()), symbols);
  for (State state = 0; state < reds.size(); ++state) {
    for (Id arc = tree.first(reds[state]); arc != kNone; arc = tree[arc].next) {
      const Id symbol = tree[arc].symbol;
      machine.set(state, symbol, {tree[arc].output, symbol == end ? state : state_of[tree[arc].to]});
    }
  }
  return machine;
}

}  // namespace misstep::discovery
