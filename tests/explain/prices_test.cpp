#include <fmt/core.h>
#include <gmock/gmock.h>

#include "explain/edit_oracle.hpp"
#include "misstep/explain/best_first/space_search.hpp"
#include "misstep/explain/cases.hpp"
#include "misstep/explain/edit_rules.hpp"
#include "misstep/spec/formula_space.hpp"
#include "misstep/spec/regex.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;

/// Prices for `events` and for two that are unknown.
EditRules rules_with_prices(Id events, Random& random) {
  EditRules rules = oracle::random_rules(random);
  rules.event_prices.assign(events + 2, rules.prices);
  for (EditRules::Prices& prices : rules.event_prices) {
    for (std::optional<Cost>& price : prices)
      price = price ? std::optional<Cost>(1 + random.below(6)) : std::nullopt;
  }
  return rules;
}

TEST(EventPrices, AreMetExactlyByTheTableAndByTheBestFirstSearch) {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const Model model = oracle::random_acceptor(1 + random.below(10), random);
    ModelSpace space(model, Match::kInputs);
    const EditRules rules = rules_with_prices(3, random);
    const Word trace = oracle::random_word(random.below(30), 5, random);
    TableSearch capped(Automaton::expand(space, 100, Budget()), {rules},
                       {.work_before_capping = seed % 2 * 9999, .work_per_event = 0});
    oracle::expect_cheapest(capped.explain(trace, 1, Budget()), space, trace, rules);
    SpaceSearch on_demand(std::make_unique<ModelSpace>(model, Match::kInputs), {rules}, 0, 0);
    oracle::expect_cheapest(on_demand.explain(trace, 1, Budget()), space, trace, rules);
  }
}

TEST(EventPrices, LeaveTheBoundsFromViewsBelowTheDistance) {
  const Formula formula = parse_formula("G (a -> F b) & (!c W a) & F c", {"formula"});
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    FormulaSpace space(formula);
    const EditRules rules = rules_with_prices(4, random);
    const Word trace = oracle::random_word(random.below(8), 4, random);
    ViewBounds views(space, rules, Budget());
    EXPECT_LE(views.estimate(trace, Budget())(0, space.start()),
              oracle::distance(space, trace, rules).value_or(kHopeless))
        << "seed " << seed;
  }
}

ExplainedCases priced(Specification specification, const std::vector<std::string>& trace,
                      const std::string& costs) {
  return explain_cases(Inquiry(std::move(specification), make_log({trace})),
                       {parse_edit_rules("insert,delete,substitute", {&costs, 1}, "")});
}

TEST(EventPrices, GoByNameAndCountInTheFitness) {
  const Specification order{"re", parse_regex("order \"pay, now\" ship", {"re"})};
  const ExplainedCases unpaid = priced(order, {"order", "ship"}, "pay, now=5,ship=3");
  EXPECT_EQ(unpaid.distance, 5U);
  EXPECT_DOUBLE_EQ(unpaid.fitness, 4.0 / 9);
  EXPECT_EQ(priced(order, {"order", "x", "ship"}, "pay, now=5").distance, 5U);
  EXPECT_EQ(priced(order, {"order", "x", "ship"}, "insert:pay, now=5").distance, 1U);
  EXPECT_EQ(priced(order, {"order", "x", "y", "pay, now", "ship"}, "delete=2,y=7").distance, 9U);
  EXPECT_THAT(error_of([&] { priced(order, {"order"}, "insrt=2"); }),
              HasSubstr("\"insrt\", which is neither an edit nor an event"));
}

TEST(EventPrices, TellApartTheEventsThatAFormulaDoesNotName) {
  const Specification rule{"ltl", parse_formula("G (a -> X b)", {"ltl"})};
  EXPECT_EQ(priced(rule, {"a", "x", "b", "a", "y", "b"}, "a=9,b=9,x=4").distance, 5U);
  const ExplainedCases result = priced({"ltl", parse_formula("F !a & F a", {"ltl"})}, {"a"}, "a=2");
  EXPECT_EQ(result.variants.at(0).explanations.at(0).edits.at(0).event, 1U);
}

}  // namespace
}  // namespace misstep
