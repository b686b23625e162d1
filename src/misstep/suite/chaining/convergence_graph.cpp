#include "misstep/suite/chaining/convergence_graph.hpp"

#include <utility>

namespace misstep {

ConvergenceGraph::ConvergenceGraph(const Mealy& machine)
    : machine_(machine), rows_(std::size_t{machine.state_count()} * machine.input_count(), kNone) {
  for (State state = 0; state < machine.state_count(); ++state) nodes_.push_back({.state = state});
}

ConvergenceGraph::Node ConvergenceGraph::find(Node from, WordView word) const {
  for (std::size_t at = 0; at < word.size() && from != kNone; ++at) from = child(from, word[at]);
  return from;
}

ConvergenceGraph::Node ConvergenceGraph::extend(Node from, WordView word) {
  for (const Input input : word) {
    Node next = child(from, input);
    if (next == kNone) {
      next = allocate(machine_.move(state(from), input).to, input);
      attach(from, next);
    }
    from = next;
  }
  return from;
}

void ConvergenceGraph::prove(State from, Input input) {
  const State to = machine_.move(from, input).to;
  const Node loose = std::exchange(rows_[std::size_t{from} * machine_.input_count() + input], to);
  if (loose == kNone) return;
  // The first of each pair is cut off from the graph, and the second is in it.
  for (std::vector<std::pair<Node, Node>> merges{{loose, to}}; !merges.empty();) {
    const auto [node, into] = merges.back();
    merges.pop_back();
    while (has_test(node)) park(take_test(node), into);
    nodes_[into].identified |= nodes_[node].identified;
    for (Node next = nodes_[node].first_child; next != kNone;) {
      const Node moved = std::exchange(next, nodes_[next].sibling);
      if (const Node twin = child(into, nodes_[moved].input); twin != kNone) {
        merges.emplace_back(moved, twin);
      } else {
        attach(into, moved);
      }
    }
    nodes_[node].sibling = std::exchange(free_, node);
  }
}

void ConvergenceGraph::keep_not_apart(Node node, std::vector<Node>& rivals) const {
  followers_.clear();
  for (Id rival = 0; rival < rivals.size(); ++rival) followers_.push_back({rival, rivals[rival]});
  stops_.assign(1, {node, 0, followers_.size()});
  for (std::size_t left = rivals.size(); left > 0 && !stops_.empty();) {
    const Stop stop = stops_.back();
    stops_.pop_back();
    followers_.resize(stop.last);
    for_each_child(stop.node, [&](Input input, Node next) {
      const Mealy::Move& own = machine_.move(state(stop.node), input);
      const std::size_t first = followers_.size();
      for (std::size_t at = stop.first; at < stop.last && left > 0; ++at) {
        const Follower follower = followers_[at];
        const Node reached = rivals[follower.rival] == kNone ? kNone : child(follower.node, input);
        if (reached == kNone) continue;
        const Mealy::Move& other = machine_.move(state(follower.node), input);
        if (other.output != own.output) {
          rivals[follower.rival] = kNone;
          --left;
        } else if (other.to != own.to) {
          followers_.push_back({follower.rival, reached});
        }
      }
      if (followers_.size() > first) stops_.push_back({next, first, followers_.size()});
    });
  }
  std::erase(rivals, kNone);
}

bool ConvergenceGraph::apart(Node node, Node rival) const {
  one_rival_.assign(1, rival);
  keep_not_apart(node, one_rival_);
  return one_rival_.empty();
}

void ConvergenceGraph::park(Id test, Node node) {
  if (test >= next_test_.size()) next_test_.resize(test + 1);
  next_test_[test] = std::exchange(nodes_[node].first_test, test);
}

Id ConvergenceGraph::take_test(Node node) {
  const Id test = nodes_[node].first_test;
  nodes_[node].first_test = next_test_[test];
  return test;
}

void ConvergenceGraph::attach(Node parent, Node node) {
  if (in_basis(parent)) {
    rows_[std::size_t{parent} * machine_.input_count() + nodes_[node].input] = node;
  } else {
    nodes_[node].sibling = std::exchange(nodes_[parent].first_child, node);
  }
}

ConvergenceGraph::Node ConvergenceGraph::allocate(State state, Input input) {
  if (free_ == kNone) {
    free_ = static_cast<Node>(nodes_.size());
    nodes_.emplace_back();
  }
  const Node node = std::exchange(free_, nodes_[free_].sibling);
  nodes_[node] = {.state = state, .input = input};
  return node;
}

}  // namespace misstep
