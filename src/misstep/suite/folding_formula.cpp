#include "misstep/suite/folding_formula.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

using sat::kFalse;
using sat::kTrue;
using sat::Literal;

// Whether some word follows both nodes and is answered differently.
bool apart(const RunTree& tree, const std::vector<State>& model_states, RunTree::Node a, RunTree::Node b) {
  bool differ = false;
  for (std::vector<std::pair<Id, Id>> pairs{{a, b}}; !pairs.empty() && !differ;) {
    std::tie(a, b) = pairs.back();
    pairs.pop_back();
    if (model_states[a] == model_states[b]) continue;
    tree.for_each_child(a, [&](RunTree::Node child) {
      const RunTree::Node twin = tree.child(b, tree.input(child));
      if (twin == kNone) return;
      differ = differ || tree.output(child) != tree.output(twin);
      pairs.emplace_back(child, twin);
    });
  }
  return differ;
}

void add_exactly_one_possible(sat::Solver& solver, std::vector<Literal> literals) {
  std::erase(literals, kFalse);
  solver.add_exactly_one(literals);
}

}  // namespace

FoldingFormula::FoldingFormula(const Mealy& machine, const RunTree& tree,
                               const std::vector<State>& model_states, Id states, const Budget& budget)
    : machine_(machine), tree_(tree), model_states_(model_states), states_(states), solver_(budget) {
  const std::size_t choices = (tree.size() + std::size_t{states} * machine.input_count()) * states;
  require_memory(choices * sizeof(Literal) * 8, budget, "the formula");
  const std::vector<Node> pinned = pairwise_apart();
  choose_states(pinned);
  use_states_in_order(static_cast<State>(pinned.size()));
  follow_transitions(pinned);
  give_outputs();
  leave_something_open();
}

// Nodes that must all be in different states, so that the states can be named after them. The root is first,
// and then, greedily, those with the most below them.
std::vector<FoldingFormula::Node> FoldingFormula::pairwise_apart() const {
  std::vector<Id> below(tree_.size(), 1);
  for (Node node = tree_.size() - 1; node > 0; --node) below[tree_.parent(node)] += below[node];
  std::vector<Node> nodes(tree_.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  std::stable_sort(nodes.begin(), nodes.end(), [&](Node a, Node b) { return below[a] > below[b]; });
  std::vector<Node> pinned;
  std::vector<bool> taken(machine_.state_count());
  for (const Node node : nodes) {
    solver_.budget().check();
    const auto differs = [&](Node other) { return apart(tree_, model_states_, node, other); };
    if (taken[model_states_[node]] || !std::all_of(pinned.begin(), pinned.end(), differs)) continue;
    taken[model_states_[node]] = true;
    pinned.push_back(node);
  }
  return pinned;
}

void FoldingFormula::choose_states(const std::vector<Node>& pinned) {
  in_.assign(tree_.size(), Literals(states_, kFalse));
  for (Node node = 0; node < tree_.size(); ++node) {
    solver_.budget().check();
    if (const auto place = std::find(pinned.begin(), pinned.end(), node); place != pinned.end()) {
      in_[node][place - pinned.begin()] = kTrue;
      continue;
    }
    for (State state = 0; state < states_; ++state) {
      const bool free = state >= pinned.size();
      if (!free && apart(tree_, model_states_, node, pinned[state])) continue;
      in_[node][state] = solver_.fresh();
      solver_.prefer(!free && model_states_[pinned[state]] == model_states_[node] ? in_[node][state]
                                                                                  : -in_[node][state]);
    }
    add_exactly_one_possible(solver_, in_[node]);
  }
}

// The states from `first` on are alike, so each may be used only after the one before it.
void FoldingFormula::use_states_in_order(State first) {
  for (State state = first; state + 1 < states_; ++state) {
    Literal used = kFalse;
    for (const Literals& in : in_) {
      solver_.add({-in[state + 1], used});
      const Literal used_now = solver_.fresh();
      solver_.add({-used_now, used, in[state]});
      used = used_now;
    }
  }
}

void FoldingFormula::follow_transitions(const std::vector<Node>& pinned) {
  targets_.resize(std::size_t{states_} * machine_.input_count());
  for (State state = 0; state < pinned.size(); ++state) {
    tree_.for_each_child(pinned[state], [&](Node child) { targets(state, tree_.input(child)) = in_[child]; });
  }
  for (Literals& choice : targets_) {
    if (!choice.empty()) continue;
    choice = solver_.fresh(states_);
    solver_.add_exactly_one(choice);
  }
  for (Node node = 1; node < tree_.size(); ++node) {
    solver_.budget().check();
    for (State from = 0; from < states_; ++from) {
      const Literal before = in_[tree_.parent(node)][from];
      if (before == kFalse) continue;
      const Literals& leads = targets(from, tree_.input(node));
      for (State to = 0; to < states_; ++to) {
        if (leads[to] != kFalse && leads[to] != in_[node][to])
          solver_.add({-before, -leads[to], in_[node][to]});
      }
    }
  }
}

void FoldingFormula::give_outputs() {
  std::vector<std::map<Output, Literal>> gives(targets_.size());
  for (Node node = 1; node < tree_.size(); ++node) {
    for (State from = 0; from < states_; ++from) {
      const Literal before = in_[tree_.parent(node)][from];
      if (before == kFalse) continue;
      Literal& output =
          gives[std::size_t{from} * machine_.input_count() + tree_.input(node)][tree_.output(node)];
      if (output == 0) output = solver_.fresh();
      solver_.add({-before, output});
    }
  }
  for (const std::map<Output, Literal>& outputs : gives) {
    Literals choice;
    for (const auto& [output, literal] : outputs) choice.push_back(literal);
    solver_.add_at_most_one(choice);
  }
}

void FoldingFormula::leave_something_open() {
  std::vector<std::vector<Node>> nodes_in(machine_.state_count());
  for (Node node = 0; node < tree_.size(); ++node) nodes_in[model_states_[node]].push_back(node);
  Literals any_open;
  for (State own = 0; own < machine_.state_count(); ++own) {
    solver_.budget().check();
    for (State state = 0; state < states_; ++state) {
      const Literal paired = solver_.fresh();
      Literals by_some_node{-paired};
      Literals open(machine_.input_count(), kFalse);
      for (Input input = 0; input < machine_.input_count(); ++input) {
        if (!machine_.move(own, input).defined()) continue;
        any_open.push_back(open[input] = solver_.fresh());
        solver_.add({-open[input], paired});
      }
      for (const Node node : nodes_in[own]) {
        if (in_[node][state] == kFalse) continue;
        by_some_node.push_back(in_[node][state]);
        tree_.for_each_child(
            node, [&](Node child) { solver_.add({-in_[node][state], -open[tree_.input(child)]}); });
      }
      solver_.add(by_some_node);
    }
  }
  solver_.add(any_open);
}

std::optional<std::vector<State>> FoldingFormula::next() {
  const sat::Answer answer = solver_.solve();
  if (answer == sat::Answer::kUnknown) throw OutOfBudget(solver_.budget().reason());
  if (answer == sat::Answer::kUnsatisfiable) return std::nullopt;
  std::vector<State> states;
  Literals another;
  for (const Literals& in : in_) {
    const auto chosen =
        std::find_if(in.begin(), in.end(), [&](Literal literal) { return solver_.value(literal); });
    states.push_back(static_cast<State>(chosen - in.begin()));
    another.push_back(-*chosen);
  }
  solver_.add(another);
  return states;
}

}  // namespace misstep
