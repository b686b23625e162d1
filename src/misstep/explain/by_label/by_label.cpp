#include "misstep/explain/by_label/by_label.hpp"

#include "misstep/explain/by_label/least_plan.hpp"
#include "misstep/explain/event_names.hpp"
#include "misstep/explain/midway.hpp"

namespace misstep {
namespace {

constexpr Id kMaxEncodedStates = 2048;
constexpr double kProofSeconds = 10;

Plans find_plans(const LabelledProgram& program, StateSpace& space, const ExplainOptions& options,
                 const Budget& budget) {
  const std::unique_ptr<Automaton> automaton = Automaton::expand(space, kMaxEncodedStates, budget);
  PlanChecker checker(program, automaton ? *automaton : space, options.rules.prefix, budget);
  Deepening deepening(program, checker, space.events().size(), options.rules);
  std::uint64_t length = 0;
  for (const Word& run : program.runs) length += run.size();
  const std::uint64_t effort = 4 * std::min<std::uint64_t>(options.max_work, UINT64_MAX / 1000) + 20 * length;

  Plans plans = deepening.cheapest(options.top, automaton ? effort : 10 * effort);
  if (plans.proved) return plans;
  if (auto plan = deepening.greedy(5 * effort)) plans.best = {std::move(*plan)};
  const auto meets_bound = [&] {
    return !plans.best.empty() && cost_of(plans.best[0], options.rules) <= plans.lower_bound;
  };
  if (automaton && !meets_bound()) {
    find_least_plan(program, *automaton, checker, options.rules,
                    budget.limited() ? budget : budget.at_most(kProofSeconds), plans);
  }
  plans.proved |= meets_bound();
  return plans;
}

}  // namespace

Conformance ExplainedByLabel::verdict() const {
  if (!costs.empty() && costs[0] == 0) return Conformance::kConforms;
  return plans.proved || plans.lower_bound > 0 ? Conformance::kDeviates : Conformance::kUndecided;
}

ExplainedByLabel explain_by_label(const Inquiry& inquiry, const ExplainOptions& options,
                                  const Budget& budget) {
  check_options(options);
  if (options.legal || options.at_least || options.at_most || options.show_silent) {
    throw UsageError(
        "`by_label` mends all cases at once, so it takes no `legal`, `at_least`, `at_most` or `show_silent`");
  }
  if (!options.rules.named_prices.empty())
    throw UsageError("`by_label` takes prices for edits, not for events");
  check_can_end(inquiry.specification(), options.rules.prefix, budget);
  LabelledProgram program = labelled_program(inquiry);
  ExplainedByLabel result{.plans = find_plans(program,
                                              *space_for_cases(inquiry.specification(), options.rules.midway),
                                              options, budget)};
  for (const Plan& plan : result.plans.best) result.costs.push_back(cost_of(plan, options.rules));
  if (result.plans.proved && !result.costs.empty()) result.plans.lower_bound = result.costs[0];
  if (result.verdict() == Conformance::kConforms && !options.allow_absent)
    refuse_near_misses(inquiry.misspelt_events(), inquiry.log().files.front().path);
  result.points = std::move(program.points);
  return result;
}

}  // namespace misstep
