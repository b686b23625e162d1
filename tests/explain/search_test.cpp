#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "explain/edit_oracle.hpp"
#include "misstep/explain/best_first/space_search.hpp"
#include "misstep/explain/by_label/by_label.hpp"
#include "misstep/explain/by_label/least_plan.hpp"
#include "support/machines.hpp"
#include "support/sanitizer.hpp"

namespace misstep {
namespace {

/// An acceptor, rules and a search, all drawn from one seed.
struct Drawn {
  Drawn(std::uint64_t seed, Id most_states)
      : random(seed),
        model(oracle::random_acceptor(1 + random.below(most_states), random)),
        space(model, Match::kInputs),
        rules(oracle::random_rules(random)) {}

  [[nodiscard]] TableSearch table(const TableSearch::Tuning& tuning) {
    return {Automaton::expand(space, 1000, Budget()), {rules}, tuning};
  }
  /// One that never writes the space out.
  [[nodiscard]] SpaceSearch on_demand() const {
    return {std::make_unique<ModelSpace>(model, Match::kInputs), {rules}, 0, 0};
  }
  /// Now and then with an event that the acceptor does not know.
  [[nodiscard]] Word trace(std::size_t longest) {
    return oracle::random_word(random.below(longest + 1), random.chance(0.2) ? 4 : 3, random);
  }

  Random random;
  Model model;
  ModelSpace space;
  EditRules rules;
};

void expect_exact_under(const TableSearch::Tuning& tuning, std::size_t longest) {
  int hopeless = 0;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Drawn drawn(seed, 24);
    TableSearch search = drawn.table(tuning);
    for (int round = 0; round < 3; ++round) {
      const Word trace = drawn.trace(longest);
      const Explained found = search.explain(trace, 1, Budget());
      oracle::expect_cheapest(found, drawn.space, trace, drawn.rules);
      hopeless += found.explanations.empty() ? 1 : 0;
    }
  }
  EXPECT_GT(hopeless, 0) << "no seed reached a trace that cannot be mended";
}

TEST(TableSearch, IsAsCheapAsDijkstra) { expect_exact_under({}, 40); }

TEST(TableSearch, StaysExactWithCappedColumns) {
  expect_exact_under({.work_before_capping = 0, .work_per_event = 0}, 150);
}

TEST(TableSearch, StaysExactBetweenCheckpoints) {
  expect_exact_under({.cache_bytes = 2000, .stretch = 40}, 150);
}

TEST(TableSearch, StaysExactWithCapsAndCheckpoints) {
  expect_exact_under({.cache_bytes = 2000, .stretch = 40, .work_before_capping = 0, .work_per_event = 0},
                     150);
}

/// A walk through the acceptor, with one event in a thousand replaced.
Word long_walk(Drawn& drawn, std::size_t length) {
  const auto automaton = Automaton::expand(drawn.space, 1000, Budget());
  Word trace;
  for (State state = 0, left = length; left > 0; --left) {
    const auto moves = automaton->out(state);
    const StateSpace::Move move =
        moves.empty() ? StateSpace::Move{0, 0} : moves[drawn.random.below(moves.size())];
    if (move.event != kNone) trace.push_back(drawn.random.chance(0.001) ? drawn.random.below(4) : move.event);
    state = move.to;
  }
  return trace;
}

TEST(TableSearch, StaysExactOnTracesLongEnoughForLanes) {
  for (std::uint64_t seed = 0; seed < seed_count(20U); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Drawn drawn(seed, 5);
    const Word trace = long_walk(drawn, 5 * Sweep::kSpan);
    const Explained found = drawn.table({.stretch = 3 * Sweep::kSpan}).explain(trace, 1, Budget());
    oracle::expect_cheapest(found, drawn.space, trace, drawn.rules);
  }
}

TEST(TableSearch, RaisesTheCapForACounterThatIsFarFromItsEnd) {
  constexpr Id kLevels = 60;
  Model counter{.kind = Model::Kind::kAcceptor};
  const Id up = counter.inputs.add("up");
  const Id down = counter.inputs.add("down");
  for (State level = 0; level < kLevels; ++level) counter.add_state(std::to_string(level));
  counter.nodes[0].accepting = true;
  for (State level = 1; level < kLevels; ++level) {
    counter.edges.push_back({.from = level - 1, .to = level, .input = up});
    counter.edges.push_back({.from = level, .to = level - 1, .input = down});
  }
  Word trace;
  for (int round = 0; round < 200; ++round) trace.insert(trace.end(), {up, down});
  trace.insert(trace.end(), 50, down);
  ModelSpace space(counter, Match::kInputs);
  const EditRules rules{.prices = {1, 1, std::nullopt}};
  TableSearch search(Automaton::expand(space, kLevels, Budget()), {rules},
                     {.work_before_capping = 0, .work_per_event = 0});
  oracle::expect_cheapest(search.explain(trace, 1, Budget()), space, trace, rules);
}

TEST(SpaceSearch, IsAsCheapAsDijkstraWithoutATable) {
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Drawn drawn(seed, 12);
    const Word trace = drawn.trace(25);
    oracle::expect_cheapest(drawn.on_demand().explain(trace, 1, Budget()), drawn.space, trace, drawn.rules);
  }
}

/// A word of more than 6 events costs at least 4 from a trace of at most 3, so the cheaper can be listed.
void expect_top(EditSearch& search, Drawn& drawn) {
  constexpr std::size_t kTop = 6;
  constexpr std::uint64_t kListed = 3;
  static const std::vector<Word> kWords = words_up_to(6, 3);
  const Word trace = drawn.trace(3);
  std::vector<std::uint64_t> expected;
  for (const Word& word : kWords) {
    const auto cost = oracle::distance(trace, word, drawn.rules);
    if (cost && *cost <= kListed && oracle::accepts(drawn.space, word, drawn.rules.prefix))
      expected.push_back(*cost);
  }
  std::ranges::sort(expected);
  expected.resize(std::min(expected.size(), kTop));

  std::vector<std::uint64_t> costs;
  std::set<Word> words;
  for (const Explanation& each : search.explain(trace, kTop, Budget()).explanations) {
    const Word word = corrected(trace, each.edits);
    EXPECT_TRUE(words.insert(word).second);
    EXPECT_TRUE(oracle::accepts(drawn.space, word, drawn.rules.prefix));
    EXPECT_EQ(oracle::distance(trace, word, drawn.rules), each.cost);
    if (each.cost <= kListed) costs.push_back(each.cost);
  }
  EXPECT_EQ(costs, expected);
}

TEST(Top, ListsTheCheapestDistinctCorrectedTraces) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Drawn drawn(seed, 6);
    TableSearch table = drawn.table({});
    expect_top(table, drawn);
    SpaceSearch on_demand = drawn.on_demand();
    expect_top(on_demand, drawn);
  }
}

TEST(ClosestOutput, IsTheLeastHammingDistanceOverAllInputs) {
  const EditRules hamming{.prices = {std::nullopt, std::nullopt, 1}};
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Mealy machine = random_mealy({.states = 5, .inputs = 2, .outputs = 3}, seed);
    const Model model = named(machine, 3);
    const Word seen = oracle::random_word(6, 3, random);
    std::uint64_t least = seen.size();
    for (const Word& inputs : words_up_to(seen.size(), 2)) {
      least = std::min(
          least, oracle::distance(seen, machine.run(machine.initial(), inputs), hamming).value_or(least));
    }
    SpaceSearch search(std::make_unique<ModelSpace>(model, Match::kOutputs), {hamming, true});
    const Explanation found = search.explain(seen, 1, Budget()).explanations.at(0);
    EXPECT_EQ(found.cost, least);
    EXPECT_EQ(machine.run(machine.initial(), found.inputs), corrected(seen, found.edits));
  }
}

TEST(Search, ClaimsNothingOnceItsBudgetIsSpent) {
  Drawn drawn(1, 12);
  const Explained found = drawn.table({}).explain(drawn.trace(100), 1, Budget(0));
  EXPECT_FALSE(found.optimal);
  EXPECT_TRUE(found.explanations.empty());
}

/// Two runs through four program points, each of which gives one event.
Inquiry random_program(Drawn& drawn) {
  const Word event_of = oracle::random_word(4, 3, drawn.random);
  std::vector<std::vector<std::string>> events(2);
  std::vector<std::vector<std::string>> labels(2);
  for (std::size_t run = 0; run < 2; ++run) {
    for (const Id point : oracle::random_word(2 + drawn.random.below(5), 4, drawn.random)) {
      events[run].push_back(drawn.model.inputs[event_of[point]]);
      labels[run].push_back("L" + std::to_string(point));
    }
  }
  return {{"drawn", drawn.model}, make_log(events, labels)};
}

bool mends(const Plan& plan, const LabelledProgram& program, Drawn& drawn) {
  return std::ranges::all_of(program.runs, [&](const Word& run) {
    Word word;
    for (const Id point : run) {
      Word own{program.points[point].searched};
      Word after;
      for (const PointEdit& edit : plan) {
        if (edit.point != point) continue;
        if (edit.op == PointOp::kInsertBefore) word.push_back(edit.event);
        if (edit.op == PointOp::kDelete) own = {};
        if (edit.op == PointOp::kSubstitute) own = {edit.event};
        if (edit.op == PointOp::kInsertAfter) after.push_back(edit.event);
      }
      word.insert(word.end(), own.begin(), own.end());
      word.insert(word.end(), after.begin(), after.end());
    }
    return oracle::accepts(drawn.space, word, drawn.rules.prefix);
  });
}

/// The least cost of a plan, if that is at most 2. Tries every pair of edits.
std::optional<std::uint64_t> least_small_plan(const LabelledProgram& program, Drawn& drawn) {
  std::vector<Plan> plans{{}};
  for (Id choice = 0; choice < program.points.size() * 12; ++choice) {
    const auto op = static_cast<PointOp>(choice / 3 % 4);
    if (drawn.rules.price(plain_op(op))) plans.push_back({{choice / 12, op, choice % 3}});
  }
  for (std::size_t singles = plans.size(), first = 1; first < singles; ++first) {
    for (std::size_t second = 1; second < singles; ++second)
      plans.push_back({plans[first][0], plans[second][0]});
  }
  for (std::uint64_t cost = 0; cost <= 2; ++cost) {
    const auto works = [&](const Plan& plan) {
      return cost_of(plan, drawn.rules) == cost && mends(plan, program, drawn);
    };
    if (std::ranges::any_of(plans, works)) return cost;
  }
  return std::nullopt;
}

TEST(ByLabel, DeepeningAndSatBothFindTheLeastPlan) {
  int deep = 0;
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Drawn drawn(seed, 5);
    const Inquiry inquiry = random_program(drawn);
    const LabelledProgram program = labelled_program(inquiry);
    const std::optional<std::uint64_t> least = least_small_plan(program, drawn);
    deep += least == 2U ? 1 : 0;

    const auto automaton = Automaton::expand(drawn.space, 100, Budget());
    PlanChecker checker(program, *automaton, drawn.rules.prefix, Budget());
    Plans by_sat;
    if (least) find_least_plan(program, *automaton, checker, drawn.rules, Budget(), by_sat);
    const Plans by_deepening = Deepening(program, checker, 3, drawn.rules).cheapest(1, 500'000);
    if (!least) {
      EXPECT_TRUE(by_deepening.best.empty() || cost_of(by_deepening.best[0], drawn.rules) > 2);
      continue;
    }
    for (const Plans& plans : {by_sat, by_deepening}) {
      ASSERT_TRUE(plans.proved);
      EXPECT_EQ(cost_of(plans.best.at(0), drawn.rules), least);
      EXPECT_TRUE(mends(plans.best.at(0), program, drawn));
    }
  }
  EXPECT_GT(deep, 5);
}

}  // namespace
}  // namespace misstep
