#include "misstep/fault/suite_plan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>
#include <vector>

#include "misstep/fault/killing_tests.hpp"
#include "misstep/model/word_set.hpp"
#include "misstep/statechart/statechart.hpp"
#include "misstep/suite/finishing.hpp"

namespace misstep {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();
constexpr double kUsualMaxInputs = 20'000;
// About three seconds for each claim that nobody asked for, and more if a larger suite is welcome.
constexpr double kPlanningWork = 3e8;
constexpr double kWorkPerAllowedInput = 1000;
// A complete suite up to this size gains the tests for the one-arrow faults that it misses.
constexpr double kMostInputsToTopUp = 200'000;

bool has_at_most(const Suite& suite, double most, const Budget& budget) {
  return suite.for_each([&](WordView test) {
    budget.check();
    return (most -= static_cast<double>(test.size())) >= 0;
  });
}

// The search for a small suite is slow, so it is made only if a streamed one comes near.
std::unique_ptr<Suite> complete_suite_within(const Mealy& table, const SuiteOptions& options, double most,
                                             const Budget& budget) {
  constexpr double kMostGain = 10;       // of the search, over streaming
  constexpr double kPairsPerInput = 10;  // a partial machine is told apart pair by pair
  if (most == kUnlimited) return make_suite(table, options, budget);
  const double states = table.state_count();
  if (!table.complete() && states * states > kPairsPerInput * most) return nullptr;
  SuiteOptions streamed = options;
  streamed.method = Method::kAds;
  if (make_suite(table, streamed, budget)->estimate().inputs > kMostGain * most) return nullptr;
  std::unique_ptr<Suite> suite = make_suite(table, options, budget);
  return has_at_most(*suite, most, budget) ? std::move(suite) : nullptr;
}

std::vector<Word> with_tests(std::vector<Word> tests, const std::vector<Word>& more) {
  tests.insert(tests.end(), more.begin(), more.end());
  return without_prefixes(std::move(tests));
}

// The strongest claim from `least` to `most` that fits. The least need not.
SuitePlan plan_for_mutants(const DefinedRuns& runs, ClaimKind least, ClaimKind most, double max_inputs,
                           const SuiteOptions& options, const Budget& budget) {
  // Some tests turn out to be prefixes of later ones.
  const KillingTests::Limits limits{2 * max_inputs,
                                    std::max(kPlanningWork, kWorkPerAllowedInput * max_inputs)};
  KillingTests writer(runs, options.reset_cost, budget);
  Claim claim{.kind = ClaimKind::kEveryArrow, .arrows = writer.arrows_taken()};
  std::vector<Word> tests;
  for (const ClaimKind kind : {ClaimKind::kOneArrow, ClaimKind::kExtraState}) {
    if (kind > most || !writer.write(kind, tests, kind <= least ? KillingTests::Limits() : limits)) break;
    std::vector<Word> more = with_tests(tests, writer.tests());
    if (kind > least && !has_at_most(*stored_suite(more, ""), max_inputs, budget)) break;
    tests = std::move(more);
    claim.kind = kind;
    claim.mutants = writer.counts();
  }
  if (claim.kind == ClaimKind::kEveryArrow && writer.write(claim.kind, {}, {}))
    tests = with_tests({}, writer.tests());
  return {stored_suite(likely_faults_first(runs.table(), std::move(tests), options.reset_cost, options.seed),
                       claim.kind == ClaimKind::kEveryArrow ? "arrow tour" : "mutants"),
          claim, options};
}

// One wrong guard or assignment can make many more states than the bound of a complete suite allows.
void top_up(SuitePlan& plan, const DefinedRuns& runs, const Budget& budget) {
  const SuiteOptions& options = plan.options;
  if (options.streamed || options.method != Method::kAuto ||
      plan.suite->estimate().inputs > kMostInputsToTopUp)
    return;
  const std::vector<Word> tests = all_tests(*plan.suite);
  KillingTests writer(runs, options.reset_cost, budget);
  if (!writer.write(ClaimKind::kOneArrow, tests, {.work = kPlanningWork / 3})) return;
  plan.claim.mutants = writer.counts();
  if (!writer.tests().empty())
    plan.suite = stored_suite(with_tests(tests, writer.tests()), plan.suite->method() + " and mutants");
}

std::uint64_t untried_pairs(const DefinedRuns& runs) {
  std::map<Id, std::vector<bool>> tried;  // by state of the drawing, and input
  for (State state = 0; state < runs.table().state_count(); ++state) {
    for (const Id drawn : runs.mutants().states(runs.configuration(state))) {
      std::vector<bool>& inputs = tried.try_emplace(drawn, runs.table().input_count()).first->second;
      for (const Input input : runs.inputs(state)) inputs[input] = true;
    }
  }
  std::uint64_t pairs = 0;
  for (const auto& [state, inputs] : tried) pairs += std::count(inputs.begin(), inputs.end(), false);
  return pairs;
}

SuiteOptions with_observed_states(const Machine& machine, SuiteOptions options) {
  const Observe observe = machine.options().observe;
  if (observe == Observe::kStates || observe == Observe::kOutputsAndStates)
    options.probe_at_start = machine.flat().nodes[machine.flat().initial].output;
  return options;
}

Claim complete_claim(const Mealy& table, const SuiteOptions& options) {
  return {.state_bound = state_bound(table, options), .probed = options.probe_at_start != kNone};
}

}  // namespace

std::uint64_t default_max_inputs(const Machine& machine, Id extra_states) {
  constexpr double kPerArrow = 100;
  constexpr double kMost = 1e8;
  const Model& drawn = machine.drawn();
  const std::size_t arrows = drawn.statechart ? drawn.statechart->arrows.size() : drawn.edges.size();
  const double growth = std::pow(machine.flat().inputs.size(), std::max<Id>(extra_states, 1) - 1);
  return static_cast<std::uint64_t>(
      std::min(kMost, std::max(kUsualMaxInputs, kPerArrow * static_cast<double>(arrows)) * growth));
}

SuitePlan plan_suite(const Machine& machine, const PlanOptions& options, const Budget& budget) {
  const Mealy& table = machine.table();
  const SuiteOptions suite = with_observed_states(machine, options.suite);
  const std::optional<ClaimKind> asked =
      options.claim || suite.method == Method::kAuto ? options.claim : ClaimKind::kComplete;
  const bool open = !reachable_part(table).complete();
  double most = kUnlimited;
  if (!asked && (open || options.max_inputs))
    most = static_cast<double>(options.max_inputs.value_or(default_max_inputs(machine, suite.extra_states)));

  SuitePlan plan{.options = suite};
  if (asked.value_or(ClaimKind::kComplete) == ClaimKind::kComplete)
    plan.suite = complete_suite_within(table, suite, most, budget);
  if (plan.suite) plan.claim = complete_claim(table, suite);
  const bool small = plan.suite && plan.suite->estimate().inputs <= kMostInputsToTopUp;
  if (plan.suite && !open && (machine.is_as_drawn() || !small)) return plan;

  const std::unique_ptr<Mutants> mutants = mutants_of(machine);
  const DefinedRuns runs(*mutants, {}, table, budget);
  if (!plan.suite) {
    const ClaimKind strongest = suite.extra_states > 0 ? ClaimKind::kExtraState : ClaimKind::kOneArrow;
    plan = plan_for_mutants(runs, asked.value_or(ClaimKind::kEveryArrow), asked.value_or(strongest), most,
                            suite, budget);
    if (!asked) plan.claim.max_inputs = static_cast<std::uint64_t>(most);
  } else if (!machine.is_as_drawn()) {
    top_up(plan, runs, budget);
  }
  plan.claim.untried_pairs = untried_pairs(runs);
  return plan;
}

SuitePlan plan_suite_like(const DefinedRuns& changed, const SuitePlan& like, double max_inputs,
                          const Budget& budget) {
  SuiteOptions options = like.options;
  options.streamed = false;
  if (like.claim.kind == ClaimKind::kComplete) {
    const Id bound = state_bound(changed.table(), options);
    options.extra_states += std::max(like.claim.state_bound, bound) - bound;
    if (std::unique_ptr<Suite> suite = complete_suite_within(changed.table(), options, max_inputs, budget)) {
      SuitePlan plan{std::move(suite), complete_claim(changed.table(), options), options};
      top_up(plan, changed, budget);
      return plan;
    }
  }
  const ClaimKind strongest = std::clamp(like.claim.kind, ClaimKind::kOneArrow, ClaimKind::kExtraState);
  return plan_for_mutants(changed, ClaimKind::kEveryArrow, strongest, std::max(max_inputs, kUsualMaxInputs),
                          options, budget);
}

}  // namespace misstep
