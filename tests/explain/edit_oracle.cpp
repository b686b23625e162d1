#include "explain/edit_oracle.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <tuple>

namespace misstep::oracle {

Model random_acceptor(Id states, Random& random) {
  Model model{.kind = Model::Kind::kAcceptor};
  for (const char* const name : {"a", "b", "c"}) model.inputs.add(name);
  for (State state = 0; state < states; ++state) model.add_state(std::to_string(state));
  for (Id left = 1 + states / 4; left > 0; --left) model.nodes[random.below(states)].accepting = true;
  for (Id edge = 0; edge < 2 * states + 1; ++edge) {
    const bool chained = edge + 1 < states;
    model.edges.push_back({.from = chained ? edge : random.below(states),
                           .to = chained ? edge + 1 : random.below(states),
                           .input = random.chance(0.15) ? kNone : random.below(3)});
  }
  return model;
}

EditRules random_rules(Random& random) {
  EditRules rules{.prefix = random.chance(0.2)};
  const Id allowed = random.chance(0.4) ? 7 : 1 + random.below(7);
  const Id dearest = random.chance(0.5) ? 1 : 4;
  for (Id op = 0; op < 3; ++op) {
    rules.prices[op] = 1 + random.below(dearest);
    if ((allowed >> op & 1) == 0) rules.prices[op].reset();
  }
  random.shuffle(rules.prefer);
  return rules;
}

Word random_word(std::size_t length, Id letters, Random& random) {
  Word word(length);
  for (Id& letter : word) letter = random.below(letters);
  return word;
}

std::optional<std::uint64_t> distance(StateSpace& space, WordView trace, const EditRules& rules) {
  std::set<std::tuple<std::uint64_t, std::size_t, State>> waiting{{0, 0, space.start()}};
  std::set<std::pair<std::size_t, State>> done;
  std::vector<StateSpace::Move> moves;
  while (!waiting.empty()) {
    const auto [cost, at, state] = waiting.extract(waiting.begin()).value();
    if (!done.emplace(at, state).second) continue;
    const bool ended = at == trace.size();
    if (ended && space.accepting(state)) return cost;
    const auto step = [&, so_far = cost](std::optional<Cost> price, std::size_t next, State to) {
      if (price && next <= trace.size()) waiting.emplace(so_far + *price, next, to);
    };
    if (!ended) step(rules.price(EditOp::kDelete, trace[at]), at + 1, state);
    space.moves(state, moves);
    for (const StateSpace::Move& move : moves) {
      step(move.event == kNone || (ended && rules.prefix) ? 0 : rules.price(EditOp::kInsert, move.event), at,
           move.to);
      if (ended || move.event == kNone) continue;
      const auto swap =
          std::max(rules.price(EditOp::kSubstitute, trace[at]), rules.price(EditOp::kSubstitute, move.event));
      step(move.event == trace[at] ? 0 : swap, at + 1, move.to);
    }
  }
  return std::nullopt;
}

std::optional<std::uint64_t> distance(WordView from, WordView to, const EditRules& rules) {
  constexpr std::uint64_t kBarred = 1'000'000;
  const auto price = [&](EditOp op) { return std::uint64_t{rules.price(op).value_or(kBarred)}; };
  std::vector<std::uint64_t> row;
  for (std::size_t j = 0; j <= to.size(); ++j) row.push_back(j * price(EditOp::kInsert));
  for (const Id event : from) {
    const std::vector<std::uint64_t> above = row;
    row[0] += price(EditOp::kDelete);
    for (std::size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({above[j] + price(EditOp::kDelete), row[j - 1] + price(EditOp::kInsert),
                         above[j - 1] + (event == to[j - 1] ? 0 : price(EditOp::kSubstitute))});
    }
  }
  return row.back() < kBarred ? std::optional(row.back()) : std::nullopt;
}

bool accepts(StateSpace& space, WordView word, bool prefix) {
  return distance(space, word, {.prices = {}, .prefix = prefix}).has_value();
}

void expect_cheapest(const Explained& found, StateSpace& space, WordView trace, const EditRules& rules) {
  const std::optional<std::uint64_t> least = distance(space, trace, rules);
  ASSERT_TRUE(found.optimal);
  ASSERT_EQ(found.explanations.empty(), !least);
  if (!least) return;
  const Explanation& first = found.explanations[0];
  EXPECT_EQ(first.cost, *least);
  std::uint64_t paid = 0;
  for (const Edit& edit : first.edits) paid += price_of(edit, trace, rules);
  EXPECT_EQ(paid, *least);
  EXPECT_TRUE(accepts(space, corrected(trace, first.edits), rules.prefix));
}

}  // namespace misstep::oracle
