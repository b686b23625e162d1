#include "misstep/statechart/state_tree.hpp"

#include <algorithm>
#include <numeric>

namespace misstep {
namespace {

template <class Item, class Key>
std::vector<Id> keys_of(const std::vector<Item>& items, Key key) {
  std::vector<Id> keys(items.size());
  std::ranges::transform(items, keys.begin(), key);
  return keys;
}

}  // namespace

StateTree::Groups::Groups(std::size_t groups, const std::vector<Id>& keys) : first_(groups + 1) {
  for (const Id key : keys) {
    if (key != kNone) ++first_[key];
  }
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  items_.resize(first_.back());
  for (auto item = static_cast<Id>(keys.size()); item-- > 0;) {
    if (keys[item] != kNone) items_[--first_[keys[item]]] = item;
  }
}

StateTree::StateTree(const Statechart& chart)
    : chart_(chart),
      children_(chart.nodes.size(), keys_of(chart.nodes, &Statechart::Node::parent)),
      leaving_(chart.nodes.size(), keys_of(chart.arrows, &Statechart::Arrow::from)),
      joined_(chart.nodes.size(), keys_of(chart.arrows,
                                          [&](const Statechart::Arrow& arrow) {
                                            const bool joins =
                                                !arrow.to.empty() && chart.nodes[arrow.to[0]].kind ==
                                                                         Statechart::Node::Kind::kJoin;
                                            return joins ? arrow.to[0] : kNone;
                                          })),
      order_(chart.nodes.size()),
      end_(chart.nodes.size()),
      can_end_(chart.nodes.size()),
      read_from_inside_(chart.nodes.size()) {
  number(Statechart::kRoot, 0);
  for (Id node = 0; node < chart.nodes.size(); ++node) {
    if (chart.nodes[node].ends) can_end_[chart.nodes[node].parent] = true;
    if (chart.rules != Statechart::Rules::kUml) continue;
    std::ranges::sort(leaving_[node], [&](Id a, Id b) {
      const int order = chart.arrows[a].event.compare(chart.arrows[b].event);
      return order != 0 ? order < 0 : a < b;
    });
  }
  for (const Statechart::Arrow& arrow : chart.arrows) {
    for (const Id target : arrow.to) {
      if (chart.nodes[target].is_history() && chart.is_within(arrow.from, chart.nodes[target].parent))
        read_from_inside_[target] = true;
    }
  }
}

Id StateTree::number(Id node, Id next) {
  order_[node] = next++;
  for (const Id child : children_[node]) next = number(child, next);
  return end_[node] = next;
}

Id StateTree::first_state(Id node) const {
  for (const Id child : children_[node]) {
    if (!chart_.nodes[child].is_pseudo()) return child;
  }
  return kNone;
}

std::span<const Id> StateTree::leaving(Id node, std::string_view event) const {
  if (chart_.rules != Statechart::Rules::kUml) return leaving_[node];
  const auto found = std::ranges::equal_range(
      leaving_[node], event, {}, [&](Id arrow) { return std::string_view(chart_.arrows[arrow].event); });
  return {found.begin(), found.end()};
}

bool StateTree::has_end() const {
  return can_end_[Statechart::kRoot] ||
         (chart_.nodes[Statechart::kRoot].kind == Statechart::Node::Kind::kParallel &&
          std::ranges::any_of(children_[Statechart::kRoot], [&](Id region) { return can_end(region); }));
}

}  // namespace misstep
