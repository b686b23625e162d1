#include "cover/oracle.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <tuple>

#include "misstep/spec/variables.hpp"

namespace misstep {
namespace {

std::uint64_t only(Id goal) { return std::uint64_t{1} << goal; }

}  // namespace

CoverOracle::CoverOracle(const Hierarchy& hierarchy, const CoverOptions& options) : options_(options) {
  hierarchy.size() > 1 ? lay_out_modules(hierarchy) : lay_out_configurations(hierarchy[0]);
  if (options.criterion == Criterion::kConditions) keep_strongest_ways();
}

// A node is the list of the states that a run is in, from the top module inwards.
void CoverOracle::lay_out_modules(const Hierarchy& hierarchy) {
  using Nest = std::vector<std::pair<Id, State>>;
  const bool states = options_.criterion == Criterion::kStates;
  std::vector<Id> first;
  for (const auto& module : hierarchy.modules) {
    first.push_back(goals_);
    goals_ += states ? module.model.nodes.size() : module.model.edges.size();
  }
  std::map<Nest, Id> numbers;
  std::vector<Nest> nests;
  const auto enter = [&](Nest nest, Id module, State state) {
    for (nest.emplace_back(module, state); (module = hierarchy.modules[module].inner[state]) != kNone;) {
      nest.emplace_back(module, state = hierarchy[module].initial);
    }
    if (numbers.emplace(nest, nests.size()).second) nests.push_back(nest);
    return numbers[nest];
  };
  enter({}, hierarchy.top(), hierarchy[hierarchy.top()].initial);
  while (nodes_.size() < nests.size()) {
    Node node{.accepting = true};
    for (Nest nest = nests[nodes_.size()]; !nest.empty();) {
      const auto [module, state] = nest.back();
      nest.pop_back();
      if (states) node.met |= only(first[module] + state);
      for (Id index = 0; node.accepting && index < hierarchy[module].edges.size(); ++index) {
        const Model::Edge& edge = hierarchy[module].edges[index];
        if (edge.from != state) continue;
        node.moves.push_back(
            {enter(nest, module, edge.to), edge, {states ? 0 : only(first[module] + index)}});
      }
      node.accepting = node.accepting && accepting_states(hierarchy[module])[state];
    }
    nodes_.push_back(std::move(node));
  }
}

void CoverOracle::lay_out_configurations(const Model& model) {
  const Stepper stepper(model);
  const bool states = options_.criterion == Criterion::kStates;
  goals_ = states ? model.nodes.size() : model.edges.size();
  std::vector<std::vector<std::pair<Expression, Id>>> atoms(model.edges.size());
  for (Id edge = 0; options_.criterion == Criterion::kConditions && edge < atoms.size(); ++edge) {
    if (stepper.guard(edge) == nullptr) continue;
    for (const Expression& atom : stepper.guard(edge)->atoms())
      atoms[edge].emplace_back(atom, std::exchange(goals_, goals_ + 2));
  }
  std::vector<Configuration> all{stepper.start()};
  while (nodes_.size() < all.size()) {
    const Configuration now = all[nodes_.size()];
    const auto conditions = [&](Id edge) {
      Set met = 0;
      for (const auto& [atom, goal] : atoms[edge])
        met |= only(goal + (atom.evaluate(now.values) != 0 ? 1 : 0));
      return met;
    };
    Node node{stepper.accepts(now), states ? only(now.state) : 0};
    for (const Id edge : stepper.outgoing().of(now.state)) {
      node.met |= conditions(edge);
      Configuration next = now;
      if (!stepper.take(next, edge)) continue;
      Move move{static_cast<Id>(std::find(all.begin(), all.end(), next) - all.begin()),
                model.edges[edge],
                {states ? 0 : only(edge) | conditions(edge)}};
      for (const Id rival : stepper.outgoing().of(now.state, move.edge.input))
        move.met[1] |= conditions(rival);
      if (move.to == all.size()) all.push_back(next);
      node.moves.push_back(move);
    }
    nodes_.push_back(std::move(node));
  }
}

// A condition counts in a weaker way only if no test meets it in a stronger one.
void CoverOracle::keep_strongest_ways() {
  const std::vector<Node> all_ways = nodes_;
  for (Node& node : nodes_) node.met = 0;
  const Set taken = met_on_some_test();
  for (Node& node : nodes_) {
    for (Move& move : node.moves) move.met[0] |= move.met[1] & ~taken;
  }
  const Set given = met_on_some_test();
  for (Id node = 0; node < nodes_.size(); ++node) nodes_[node].met = all_ways[node].met & ~given;
}

CoverOracle::Set CoverOracle::met_on_some_test() const {
  std::map<std::pair<Id, Id>, Set> before{{{0, 0}, nodes_[0].met}};  // by node and length
  Set met = 0;
  for (auto last = decltype(before)(); std::exchange(last, before) != before;) {
    for (const auto& [place, so_far] : last) {
      if (nodes_[place.first].accepting) met |= so_far;
      for (const Move& move : nodes_[place.first].moves) {
        const Id length = options_.max_length && move.edge.input != kNone ? place.second + 1 : place.second;
        if (length <= options_.max_length.value_or(0))
          before[{move.to, length}] |= so_far | move.met[0] | nodes_[move.to].met;
      }
    }
  }
  return met;
}

cover::Size CoverOracle::best() const {
  using Place = std::tuple<Id, Id, Set>;  // node, length, goals met
  const Set wanted = met_on_some_test();
  if (wanted == 0) return {};
  std::set<std::tuple<double, cover::Amount, cover::Price, Place>> queue;
  const auto offer = [&](cover::Amount tests, cover::Price cost, const Place& place) {
    const double price = options_.reset_cost.value_or(1e6);
    queue.emplace(price * static_cast<double>(tests) + static_cast<double>(cost), tests, cost, place);
  };
  offer(1, 0, {0, 0, nodes_[0].met});
  for (std::set<Place> done;;) {
    const auto [total, tests, cost, place] = queue.extract(queue.begin()).value();
    if (!done.insert(place).second) continue;
    const auto [node, length, met] = place;
    if (nodes_[node].accepting && met == wanted) return {tests, cost};
    if (nodes_[node].accepting) offer(tests + 1, cost, {0, 0, met});
    for (const Move& move : nodes_[node].moves) {
      const Id longer = options_.max_length && move.edge.input != kNone ? length + 1 : length;
      if (longer <= options_.max_length.value_or(0))
        offer(tests, cost + move.edge.cost, {move.to, longer, met | move.met[0] | nodes_[move.to].met});
    }
  }
}

void CoverOracle::expect_valid(const Cover& cover) const {
  Set met = 0;
  std::uint64_t cost = 0;
  std::uint64_t inputs = 0;
  for (const Word& test : cover.tests) {
    const Node* node = nodes_.data();
    State state = cover.model.initial;
    met |= node->met;
    for (const Id index : test) {
      const Model::Edge& edge = cover.model.edges[index];
      ASSERT_EQ(edge.from, std::exchange(state, edge.to));
      const auto move = std::find_if(node->moves.begin(), node->moves.end(),
                                     [&](const Move& each) { return each.edge.line == edge.line; });
      ASSERT_NE(move, node->moves.end()) << "the edge of line " << edge.line << " is not enabled";
      node = &nodes_[move->to];
      met |= move->met[0] | node->met;
      cost += edge.cost;
    }
    EXPECT_TRUE(node->accepting);
    inputs += run_of(cover, test).inputs.size();
    EXPECT_LE(run_of(cover, test).inputs.size(), options_.max_length.value_or(kNone));
  }
  EXPECT_EQ(met, met_on_some_test());
  EXPECT_EQ(cover.goals, goals_);
  EXPECT_EQ(cover.uncoverable.size(), goals_ - static_cast<Id>(std::popcount(met)));
  EXPECT_EQ(std::tuple(cover.test_count, cover.inputs, cover.step_cost),
            std::tuple(cover.tests.size(), inputs, cost));
}

}  // namespace misstep
