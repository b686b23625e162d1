// Whole covers of every kind of model, against brute force.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <set>

#include "cover/oracle.hpp"
#include "misstep/base/random.hpp"
#include "misstep/cover/modules/guarded_cover.hpp"
#include "misstep/cover/modules/module_cover.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/model/unfolding.hpp"
#include "misstep/spec/variables.hpp"
#include "support/sanitizer.hpp"

namespace misstep {
namespace {

// Mostly forward, so that one test is seldom enough. Lines go on from `line`.
Model random_acceptor(Id states, Id edges, Random& random, std::uint32_t& line) {
  Model model{.kind = Model::Kind::kAcceptor};
  for (State state = 0; state < states; ++state) model.add_state(fmt::format("s{}", state));
  const bool priced = random.chance(0.5);
  for (Id edge = 0; edge < edges; ++edge) {
    State from = edge + 1 < states ? random.below(edge + 1) : random.below(states);
    State to = edge + 1 < states ? edge + 1 : random.below(states);
    if (from > to && random.chance(0.6)) std::swap(from, to);
    const Input input = random.chance(0.1) ? kNone : model.inputs.add(fmt::format("i{}", random.below(3)));
    model.edges.push_back({from, to, input, kNone, ++line, priced ? random.below(6) : 1});
  }
  if (random.chance(0.6)) model.nodes.back().accepting = model.nodes[random.below(states)].accepting = true;
  return model;
}

Hierarchy random_graph(Random& random) {
  std::uint32_t line = 0;
  return single_module(random_acceptor(1 + random.below(7), 1 + random.below(10), random, line));
}

void add_variables(Model& model, Random& random) {
  constexpr std::array kGuards = {"b", "!b", "n < 2", "n > 0 && b", "n == 0 || !b"};
  constexpr std::array kUpdates = {"b = !b", "n = n + 1", "n = n - 1", "b = true; n = 0"};
  model.variables = "b: bool = false; n: 0..2 = 0";
  for (Model::Edge& edge : model.edges) {
    if (random.chance(0.35)) edge.guard = model.texts.add(kGuards[random.below(kGuards.size())]);
    if (random.chance(0.6)) edge.update = model.texts.add(kUpdates[random.below(kUpdates.size())]);
  }
}

Hierarchy random_extended(Random& random) {
  std::uint32_t line = 0;
  Model model = random_acceptor(2 + random.below(3), 4 + random.below(4), random, line);
  add_variables(model, random);
  return single_module(std::move(model));
}

Hierarchy random_hierarchy(Random& random) {
  Hierarchy hierarchy;
  std::uint32_t line = 0;
  for (Id module = 0; module < 3; ++module) {
    Model model = random_acceptor(2 + random.below(2), 2 + random.below(3), random, line);
    std::vector<Id> inner(model.states.size(), kNone);
    for (Id& callee : inner) callee = module > 0 && random.chance(0.4) ? random.below(module) : kNone;
    if (module > 0) inner[random.below(inner.size())] = module - 1;
    hierarchy.modules.push_back({std::move(model), std::move(inner)});
  }
  return hierarchy;
}

CoverOptions random_options(Criterion criterion, Random& random) {
  CoverOptions options{.criterion = criterion, .seed = random.bits()};
  if (random.chance(0.4)) options.reset_cost = random.below(12) / 2.0;
  if (random.chance(0.3)) options.max_length = 1 + random.below(6);
  return options;
}

// Expects a true bound, and the best tests if they are called so. Returns whether they are.
bool expect_honest(const Cover& cover, cover::Size best) {
  const cover::Objective objective{cover.options.reset_cost};
  const auto least = static_cast<double>(objective.total(best));
  EXPECT_LE(cover.least_tests, best.tests);
  if (objective.reset_cost || std::cmp_equal(cover.least_tests, best.tests)) {
    EXPECT_LE(cover.least_cost, least);
  }
  if (cover.optimal) {
    EXPECT_EQ(cover.cost(), least);
    EXPECT_TRUE(objective.reset_cost || std::cmp_equal(cover.test_count, best.tests));
  }
  return cover.optimal;
}

void expect_always_best(Hierarchy (*make)(Random&), Criterion criterion, int usual_seeds) {
  const int seeds = seed_count(usual_seeds);
  int several = 0;
  int with_gaps = 0;
  for (int seed = 0; seed < seeds && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Hierarchy hierarchy = make(random);
    const CoverOptions options = random_options(criterion, random);
    const CoverOracle oracle(hierarchy, options);
    const Cover cover = find_cover(hierarchy, options);
    oracle.expect_valid(cover);
    EXPECT_TRUE(expect_honest(cover, oracle.best()));
    several += cover.test_count > 1 ? 1 : 0;
    with_gaps += cover.uncoverable.empty() ? 0 : 1;
  }
  EXPECT_GT(several, seeds / 30);
  EXPECT_GT(with_gaps, seeds / 30);
}

TEST(LeastCover, OfTransitions) { expect_always_best(random_graph, Criterion::kTransitions, 600); }
TEST(LeastCover, OfStates) { expect_always_best(random_graph, Criterion::kStates, 600); }
TEST(LeastCover, OfGuardedTransitions) { expect_always_best(random_extended, Criterion::kTransitions, 300); }
TEST(LeastCover, OfGuardedStates) { expect_always_best(random_extended, Criterion::kStates, 300); }
TEST(LeastCover, OfConditions) { expect_always_best(random_extended, Criterion::kConditions, 300); }
TEST(LeastCover, OfNestedTransitions) { expect_always_best(random_hierarchy, Criterion::kTransitions, 400); }
TEST(LeastCover, OfNestedStates) { expect_always_best(random_hierarchy, Criterion::kStates, 400); }

// `find_cover` flattens hierarchies as small as these too, which would hide a mistake.
TEST(CoverModules, IsValidAndWithinTheDepthOfTheLeastWithoutFlattening) {
  int best_found = 0;
  constexpr int kSeeds = seed_count(800);
  for (int seed = 0; seed < kSeeds && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Hierarchy hierarchy = random_hierarchy(random);
    const CoverOptions options =
        random_options(seed % 3 == 0 ? Criterion::kStates : Criterion::kTransitions, random);
    const cover::Goals goals(hierarchy, options.criterion);
    const Cover cover =
        cover::result_of(cover::cover_modules(hierarchy, goals, options, Budget()), goals, options);
    const CoverOracle oracle(hierarchy, options);
    const cover::Size best = oracle.best();
    oracle.expect_valid(cover);
    best_found += expect_honest(cover, best) ? 1 : 0;
    if (!options.max_length && !options.reset_cost) {
      EXPECT_LE(cover.test_count, hierarchy.size() * best.tests);
    }
  }
  EXPECT_GT(best_found, kSeeds / 2);
}

TEST(CoverModules, WithFlattenCoversEveryContext) {
  for (int seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Hierarchy hierarchy = random_hierarchy(random);
    const Cover cover = find_cover(hierarchy, {.flatten = true});
    std::set<Id> taken;
    for (const Word& test : cover.tests) taken.insert(test.begin(), test.end());
    EXPECT_EQ(cover.goals, flatten(hierarchy).model.edges.size());
    EXPECT_EQ(taken.size() + cover.uncoverable.size(), cover.goals);
    EXPECT_TRUE(cover.optimal);
    EXPECT_TRUE(may_have_choices(hierarchy) || is_deterministic(cover.model));
  }
}

// The goals that valid tests of a model without modules reach.
std::size_t goals_reached(const Cover& cover) {
  const Stepper stepper(cover.model);
  const bool states = cover.options.criterion == Criterion::kStates;
  std::set<Id> reached;
  for (const Word& test : cover.tests) {
    Configuration now = stepper.start();
    if (states) reached.insert(now.state);
    for (const Id edge : test) {
      EXPECT_TRUE(cover.model.edges[edge].from == now.state && stepper.take(now, edge));
      reached.insert(states ? now.state : edge);
    }
    EXPECT_TRUE(stepper.accepts(now));
    EXPECT_LE(run_of(cover, test).inputs.size(), cover.options.max_length.value_or(kNone));
  }
  return reached.size();
}

std::set<std::string> gaps_named(const std::vector<Gap>& gaps, bool with_conditions) {
  std::set<std::string> names;
  for (const Gap& gap : gaps) {
    if (gap.condition && !with_conditions) continue;
    names.insert(fmt::format("{} {} {} {} {}", gap.where.line, gap.state, gap.condition.value_or(""),
                             gap.value, gap.condition ? -1 : static_cast<int>(gap.reason)));
  }
  return names;
}

TEST(CoverGuardedModules, ReachesWhatFlatteningDoesByValidTests) {
  int with_tests = 0;
  for (int seed = 0; seed < seed_count(210) && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    Hierarchy hierarchy = random_hierarchy(random);
    for (Hierarchy::Module& module : hierarchy.modules) add_variables(module.model, random);
    hierarchy.variables = hierarchy[0].variables;
    const CoverOptions options = random_options(static_cast<Criterion>(seed % 3), random);
    const cover::Goals goals(hierarchy, options.criterion);
    const cover::Solution solution = cover::cover_guarded_modules(hierarchy, goals, options, Budget());
    const Cover ours = cover::result_of(solution, goals, options);
    const Cover flat = find_cover(hierarchy, options);

    with_tests += goals_reached(ours) > 0 ? 1 : 0;
    EXPECT_EQ(gaps_named(ours.uncoverable, false), gaps_named(flat.uncoverable, false));
    EXPECT_TRUE(gaps_named(ours.not_reached, false).empty());
    const std::set<std::string> impossible = gaps_named(flat.uncoverable, true);
    for (const std::string& gap : gaps_named(ours.uncoverable, true))
      EXPECT_TRUE(impossible.contains(gap)) << gap;
    if (!ours.not_reached.empty() || ours.tests.empty()) continue;
    EXPECT_EQ(ours.uncoverable.size(), flat.uncoverable.size());
    const cover::Objective objective{options.reset_cost};
    const cover::Size bound = cover::unguarded_bound(hierarchy, goals, solution.fates, objective, Budget());
    EXPECT_FALSE(objective.better(solution.size, bound));
    EXPECT_FALSE(
        objective.better({std::ssize(flat.tests), static_cast<cover::Price>(flat.step_cost)}, bound));
  }
  EXPECT_GT(with_tests, case_count(70));
}

// Too many goals for the exact search, so the heuristics answer.
TEST(LargeCover, IsValidAndHasTheFewestTestsForStates) {
  for (int seed = 0; seed < seed_count(20) && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    std::uint32_t line = 0;
    Model model = random_acceptor(90, 200, random, line);
    CoverOptions options{.criterion = seed % 2 == 0 ? Criterion::kStates : Criterion::kTransitions};
    if (seed % 4 > 1) options.max_length = 9;
    if (seed % 5 == 0) {
      model.variables = "n: 0..3 = 0";
      for (Model::Edge& edge : model.edges)
        edge.update = model.texts.add(random.chance(0.5) ? "n = n + 1" : "n = 0");
    }
    const Cover cover = find_cover(model, options);
    EXPECT_EQ(goals_reached(cover) + cover.uncoverable.size(), cover.goals);
    EXPECT_LE(cover.least_tests, cover.test_count);
    EXPECT_TRUE(options.max_length || model.has_variables() || cover.least_tests == cover.test_count);
  }
}

TEST(PartialCover, SaysNotReachedAndNeverUncoverable) {
  const Model model = parse_model(R"(digraph { vars="n: 0..5000 = 0"; __start -> a
    a -> a [label=up, do="n = n + 1"]; a -> b [label=far, guard="n == 4000"]; a -> c [label=never, guard="n < 0"] })",
                                  "counter.dot");
  const Cover part = find_cover(model, {.max_configurations = 100});
  EXPECT_EQ(goals_reached(part), 1);
  EXPECT_TRUE(part.uncoverable.empty());
  EXPECT_EQ(part.not_reached.size(), 2);

  const Cover whole = find_cover(model, {});
  EXPECT_EQ(goals_reached(whole), 2);
  EXPECT_EQ(whole.inputs, 4001);
  ASSERT_EQ(whole.uncoverable.size(), 1);
  EXPECT_EQ(whole.uncoverable[0].input, "never");
}

TEST(PartialCover, EmptiesAStackThatCouldGrowForEver) {
  const Model model = parse_model(R"(digraph { end=empty; __start -> a
    a -> a [label="<", push=P]; a -> a [label=">", pop=P]; a -> a [label="[", push=B]; a -> a [label="]", pop=B] })",
                                  "brackets.dot");
  const Cover cover = find_cover(model, {.max_configurations = 1000});
  EXPECT_EQ(goals_reached(cover), 4);
  EXPECT_EQ(cover.inputs, 4);
  EXPECT_TRUE(cover.optimal);
}

}  // namespace
}  // namespace misstep
