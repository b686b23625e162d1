#include <gtest/gtest.h>

#include <map>
#include <set>

#include "misstep/base/error.hpp"
#include "misstep/explain/extended/extended_search.hpp"
#include "misstep/explain/extended/sat_search.hpp"
#include "misstep/explain/extended/summaries.hpp"
#include "misstep/formats/dot/reader.hpp"
#include "misstep/formats/dot/writer.hpp"
#include "support/extended.hpp"
#include "support/machines.hpp"

namespace misstep {
namespace {

constexpr std::uint64_t kFar = DistanceBounds::kNoExplanation;

// Whether a search over whole configurations accepts `word`, with stacks of at most `deepest` symbols.
bool accepts(const Stepper& stepper, const Word& word, bool prefix, std::size_t deepest) {
  using Place = std::tuple<std::size_t, State, Values, Word>;
  std::set<Place> seen;
  std::vector<std::pair<std::size_t, Configuration>> open = {{0, stepper.start()}};
  for (std::size_t next = 0; next < open.size(); ++next) {
    const auto [at, now] = open[next];
    if (now.stack.size() > deepest || !seen.insert({at, now.state, now.values, now.stack}).second) continue;
    if (at == word.size() && stepper.accepts(now)) return true;
    for (const Id edge : stepper.outgoing().of(now.state)) {
      const Input input = stepper.model().edges[edge].input;
      const bool free = input == kNone || (prefix && at == word.size());
      if (!free && (at == word.size() || input != word[at])) continue;
      Configuration after = now;
      if (stepper.take(after, edge)) open.emplace_back(at + (free ? 0 : 1), after);
    }
  }
  return false;
}

std::uint64_t edit_distance(const Word& trace, const Word& word, const EditRules& rules) {
  constexpr std::uint64_t kForbidden = 1'000'000;
  const auto price = [&](EditOp op) { return rules.price(op).value_or(kForbidden); };
  std::vector<std::uint64_t> row(word.size() + 1);
  for (std::size_t at = 0; at < row.size(); ++at) row[at] = at * price(EditOp::kInsert);
  for (const Id event : trace) {
    const std::vector<std::uint64_t> above = row;
    row[0] += price(EditOp::kDelete);
    for (std::size_t at = 1; at < row.size(); ++at) {
      row[at] = std::min({above[at] + price(EditOp::kDelete), row[at - 1] + price(EditOp::kInsert),
                          above[at - 1] + (event == word[at - 1] ? 0 : price(EditOp::kSubstitute))});
    }
  }
  return row.back() < kForbidden ? row.back() : kFar;
}

// A random machine, trace and rules, with the costs of all accepted words of up to 5 events.
struct Case {
  explicit Case(std::uint64_t seed)
      : random(seed),
        model(random_extended_acceptor({seed % 3 != 0, seed % 3 != 1, seed % 4 == 0}, random)),
        stepper(model),
        events(edge_events(model, Match::kInputs)),
        trace(random.below(5)) {
    for (Id& event : trace) event = random.below(4);
    const std::array<decltype(EditRules::prices), 5> prices = {
        {{1, 1, 1}, {{{}, {}, 1}}, {{1, 1, {}}}, {3, 2, 4}, {{{}, 2, 1}}}};
    options.rules = {.prices = prices[random.below(prices.size())], .prefix = random.chance(0.25)};
    for (const Word& word : words_up_to(5, 3)) {
      const std::uint64_t cost = edit_distance(trace, word, options.rules);
      if (cost < kFar && accepts(stepper, word, options.rules.prefix, 5)) costs.push_back(cost);
    }
    std::sort(costs.begin(), costs.end());
  }

  // An explanation that is sound and no dearer than the one of that rank is right.
  void expect_right(const Explanation& found, std::size_t rank = 0) const {
    const Word word = corrected(trace, found.edits);
    std::uint64_t cost = 0;
    for (const Edit& edit : found.edits) cost += options.rules.price(edit.op).value();
    EXPECT_EQ(found.cost, cost);
    EXPECT_EQ(found.cost, edit_distance(trace, word, options.rules));
    EXPECT_TRUE(accepts(stepper, word, options.rules.prefix, 12));
    EXPECT_LE(found.cost, rank < costs.size() ? costs[rank] : kFar);
  }

  // Returns whether the attempt settles the case on its own.
  bool expect_right(Attempt& attempt) const {
    DistanceBounds bounds;
    try {
      attempt.work(bounds, 5'000'000);
    } catch (const OutOfBudget&) {
      return false;
    }
    EXPECT_LE(bounds.lower, costs.empty() ? kFar : costs[0]);
    if (bounds.met() && bounds.best) expect_right(*bounds.best);
    return bounds.met();
  }

  Random random;
  Model model;
  Stepper stepper;
  EdgeEvents events;
  Word trace;
  SearchOptions options;
  std::vector<std::uint64_t> costs;
};

TEST(ClosestRun, EachMethodFindsWhatEnumerationDoes) {
  constexpr int kCases = 200;
  int by_columns = 0;
  int by_sat = 0;
  for (std::uint64_t seed = 0; seed < kCases; ++seed) {
    const Case test(seed);
    SCOPED_TRACE(std::to_string(seed) + write_dot(test.model));
    ModelPushdown space(test.stepper, test.events, true);
    ModelPushdown outline(test.stepper, test.events, false);
    const StackProblem problem{space, test.trace, test.options.rules};

    SummarySearch summaries(problem, space.start(), {}, Budget());
    EXPECT_TRUE(test.expect_right(summaries));
    const auto stretches =
        faulty_stretches({outline, test.trace, problem.rules}, test.model.states.size(), Budget());
    FewErrorsSearch columns(problem, stretches, Budget());
    by_columns += test.expect_right(columns) ? 1 : 0;
    SatSearch formula({test.stepper, test.events, test.trace, test.options, {}}, Budget());
    by_sat += test.expect_right(formula) ? 1 : 0;

    ExtendedSearch search(test.model, Match::kInputs, test.options);
    const Explained best = search.explain(test.trace, 5, Budget());
    ASSERT_TRUE(best.optimal);
    ASSERT_GE(best.explanations.size(), std::min<std::size_t>(5, test.costs.size()));
    std::vector<Word> words;
    for (const Explanation& each : best.explanations) {
      test.expect_right(each, words.size());
      SatSearch next({test.stepper, test.events, test.trace, test.options, words}, Budget());
      DistanceBounds bounds;
      if (words.size() == 2) next.work(bounds, 5'000'000);
      EXPECT_TRUE(bounds.lower <= each.cost && each.cost <= bounds.upper());
      words.push_back(corrected(test.trace, each.edits));
    }
    EXPECT_EQ(std::set(words.begin(), words.end()).size(), words.size());
  }
  EXPECT_GT(by_columns, kCases * 3 / 4);
  EXPECT_GT(by_sat, kCases * 3 / 4);
}

TEST(ClosestRun, ColumnsAgreeWithSummariesOnLongerTraces) {
  const Model model = calls_and_returns(2);
  const Stepper stepper(model);
  const EdgeEvents events = edge_events(model, Match::kInputs);
  ModelPushdown space(stepper, events, false);
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Word trace = random_call_trace(2, 50, 0.45, random);
    for (int fault = 0; fault < 2; ++fault) trace[random.below(trace.size())] = random.below(5);
    trace.erase(trace.begin() + random.below(trace.size()));
    const EditRules rules{.prices = {1, seed % 2 == 0 ? 1 : 2, 1}};
    const StackProblem problem{space, trace, rules};
    const auto stretches = faulty_stretches(problem, 1, Budget());
    DistanceBounds expected;
    DistanceBounds found;
    SummarySearch(problem, 0, {}, Budget()).work(expected, UINT64_MAX);
    FewErrorsSearch(problem, stretches, Budget()).work(found, UINT64_MAX);
    ASSERT_EQ(found.upper(), expected.upper());
    EXPECT_TRUE(accepts(stepper, corrected(trace, found.best->edits), rules.prefix, 50));
  }
}

TEST(ClosestRun, FollowsAVeryDeepStack) {
  const Model model = calls_and_returns(3);
  Random random(1);
  Word trace = random_call_trace(3, 60'000, 0, random);
  trace[45'000] = (trace[45'000] + 2) % 6;
  const Explained found = ExtendedSearch(model, Match::kInputs, {}).explain(trace, 1, Budget());
  ASSERT_TRUE(found.optimal);
  EXPECT_EQ(found.explanations.at(0).edits,
            (std::vector<Edit>{{EditOp::kSubstitute, 45'000, (trace[45'000] + 4) % 6}}));
}

TEST(ClosestRun, KeepsCheapEditsFromPilingUp) {
  const Model model = calls_and_returns(2);
  const Stepper stepper(model);
  const EdgeEvents events = edge_events(model, Match::kInputs);
  ModelPushdown space(stepper, events, false);
  Random random(1);
  Word trace = random_call_trace(2, 5000, 0.52, random);
  trace.push_back(1);
  const EditRules rules{.prices = {9, 5, 1}};
  FewErrorsSearch search({space, trace, rules}, {}, Budget());
  DistanceBounds bounds;
  search.work(bounds, 200'000'000);
  EXPECT_EQ(bounds.upper(), 5U) << "a trace of odd length needs an insertion or a deletion";
}

TEST(ClosestRun, TakesABooleanProgramOfSixtyVariables) {
  // Each pair of variables is set inside a call, and a check after the last return needs one of each pair.
  std::string edges;
  std::string variables;
  std::string guard = "true";
  for (int at = 0; at < 60; ++at) {
    const std::string name = "v" + std::to_string(at);
    const std::string edge = "s" + std::to_string(at) + " -> s" + std::to_string(at + 1);
    const char* const action = at < 30 ? " push=F" : " pop=F";
    variables += name + ": bool;";
    edges += edge + " [label=skip" + action + "];" + edge + " [label=take do=\"" + name + " = true\"" +
             action + "];";
    if (at >= 30) guard += " && (" + name + " || v" + std::to_string(at - 30) + ")";
  }
  const Model model =
      read_dot("digraph { end=empty; vars=\"" + variables + "\"; __start -> s0;" + edges +
                   "s60 -> done [label=check guard=\"" + guard + "\"]; done [shape=doublecircle] }",
               "program.dot");
  Word trace(60, model.inputs.find("skip"));
  trace.push_back(model.inputs.find("check"));
  const Explained found = ExtendedSearch(model, Match::kInputs, {}).explain(trace, 2, Budget());
  ASSERT_TRUE(found.optimal);
  ASSERT_EQ(found.explanations.size(), 2U);
  for (const Explanation& each : found.explanations) {
    EXPECT_EQ(each.cost, 30U);
    EXPECT_TRUE(accepts(Stepper(model), corrected(trace, each.edits), false, 30));
  }
}

}  // namespace
}  // namespace misstep
