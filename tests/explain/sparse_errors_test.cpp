#include <fmt/core.h>
#include <gtest/gtest.h>

#include "explain/edit_oracle.hpp"
#include "misstep/explain/by_table/table_search.hpp"

namespace misstep {
namespace {

Model sparse_acceptor(Id states, Id events, Random& random) {
  Model model{.kind = Model::Kind::kAcceptor};
  while (model.inputs.size() < events) model.inputs.add(std::to_string(model.inputs.size()));
  for (State state = 0; state < states; ++state) {
    model.nodes[model.add_state(std::to_string(state))].accepting = state == 0 || random.chance(0.3);
    const Id onward = random.below(events);
    model.edges.push_back({state, (state + 1) % states, onward});
    for (Id event = 0; event < events; ++event) {
      if (event != onward && random.chance(0.25)) model.edges.push_back({state, random.below(states), event});
    }
  }
  return model;
}

Word spoiled_walk(const Automaton& automaton, std::size_t length, double errors, Random& random) {
  Word trace;
  for (State state = 0; trace.size() < length;) {
    const StateSpace::Move move = automaton.out(state)[random.below(automaton.out(state).size())];
    if (random.chance(errors)) trace.push_back(random.below(automaton.events().size() + 1));
    if (!random.chance(errors)) trace.push_back(move.event);
    state = move.to;
  }
  return trace;
}

Tie tie_of(const Explanation& explanation, WordView trace, const EditRules& rules) {
  Tie tie;
  for (const Edit& edit : explanation.edits) tie = tie.after(edit.op, trace.size() - edit.at, rules);
  return tie;
}

TEST(SparseErrors, IsAsCheapAsDijkstraAndBreaksTiesAsTheTableDoes) {
  int answered = 0;
  int refused = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Model model = sparse_acceptor(1 + random.below(20), 2 + random.below(6), random);
    ModelSpace space(model, Match::kInputs);
    EditRules rules = oracle::random_rules(random);
    if (seed % 4 == 1) {
      rules.event_prices.assign(2, rules.prices);
      for (std::optional<Cost>& price : rules.event_prices[1])
        price = price ? std::optional<Cost>(3) : std::nullopt;
    }
    const auto automaton = Automaton::expand(space, 100, Budget());
    ASSERT_TRUE(SparseErrors::suits(*automaton, rules));
    const Word trace = spoiled_walk(*automaton, seed % 100 == 0 ? 6000 : random.below(100),
                                    seed % 3 == 2 ? 0.1 : 0.02, random);
    std::uint64_t bound = 0;
    const std::optional<Explanation> found = SparseErrors(*automaton, rules).explain(trace, bound, Budget());
    const Explained table =
        TableSearch(Automaton::expand(space, 100, Budget()), {rules}, {.states_for_sparse = 100})
            .explain(trace, 1, Budget());
    ++(found ? answered : refused);
    EXPECT_LE(bound, table.explanations.empty() ? UINT64_MAX : table.explanations[0].cost);
    if (!found) continue;
    if (trace.size() < 200) oracle::expect_cheapest({{*found}}, space, trace, rules);
    EXPECT_EQ(found->cost, table.explanations.at(0).cost);
    EXPECT_EQ(tie_of(*found, trace, rules), tie_of(table.explanations.at(0), trace, rules));
  }
  EXPECT_GT(answered, 200);
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace misstep
