#include "misstep/conform/diagnosis/guess_check.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/conform/strategy/suite_run.hpp"
#include "misstep/identify/pairs.hpp"

namespace misstep {
namespace {

/// The suite that makes up for the states which a guess has lost may have this many inputs, or so many times
/// those of the guess's usual suite.
constexpr double kInputsForLostStates = 300'000;
constexpr double kSuitesForLostStates = 30;
constexpr std::size_t kTestsPerCopy = 32;

// `machine` with one output for "defined" and another for "open", so that words separate what it defines.
Mealy domain_of(const Mealy& machine) {
  Mealy domain(machine.state_count() + 1, machine.input_count());
  const State open = machine.state_count();
  domain.set_initial(machine.initial());
  for (State state = 0; state <= open; ++state) {
    for (Input input = 0; input < machine.input_count(); ++input) {
      const bool defined = state != open && machine.move(state, input).defined();
      domain.set(state, input,
                 defined ? Mealy::Move{0, machine.move(state, input).to} : Mealy::Move{1, open});
    }
  }
  return domain;
}

}  // namespace

Query defined_query(const Mealy& model, WordView word) {
  Word expected = model.run(word);
  return {{word.begin(), word.begin() + expected.size()}, std::move(expected)};
}

GuessCheck::GuessCheck(const TestPlan& plan, Oracle& oracle, Failure& failure)
    : plan_(plan),
      model_(plan.machine->table()),
      options_(plan.suite_options),
      oracle_(oracle),
      failure_(failure) {}

std::optional<Word> GuessCheck::beyond_either(const Mealy& guess) const {
  if (guess.complete() && model_.complete()) return std::nullopt;
  return shortest_separating(domain_of(model_), model_.initial(), domain_of(guess), guess.initial(),
                             oracle_.budget());
}

std::optional<Run> GuessCheck::try_departures(const Mealy& guess) {
  const Names& inputs = plan_.model->inputs;
  std::vector<Query> queries;
  for (const Difference& difference :
       list_differences(std::array{model_, guess}, inputs, oracle_.outputs(), oracle_.budget()).found) {
    Word word;
    for (const std::string& name : difference.witness) word.push_back(inputs.find(name));
    if (difference.outputs[1]) queries.push_back(defined_query(guess, word));
  }
  std::optional<Run> refutation = oracle_.first_surprise(queries);
  if (!refutation && !queries.empty() && queries[0].inputs.size() < failure_.inputs.size())
    failure_ = failure_of(model_, {queries[0].inputs, queries[0].expected}, Failure::Length::kShrunk);
  return refutation;
}

std::optional<Run> GuessCheck::run_suite(const Mealy& guess, const Suite& suite) {
  std::vector<Query> batch;
  std::optional<Run> refutation;
  std::uint64_t passed = 0;
  const auto run_batch = [&] {
    oracle_.budget().progress([&] { return "checking a diagnosis: " + counted(passed, "test") + " passed"; });
    passed += batch.size();
    refutation = oracle_.first_surprise(std::exchange(batch, {}));
    return !refutation;
  };
  const bool whole = suite.for_each([&](WordView test) {
    oracle_.budget().check();
    batch.push_back(defined_query(guess, sendable(test)));
    return batch.size() < kTestsPerCopy * oracle_.pool().size() || run_batch();
  });
  if (whole) run_batch();
  return refutation;
}

std::optional<Run> GuessCheck::refute(const Mealy& guess) {
  const Budget& budget = oracle_.budget();
  proof.reset();
  if (std::optional<Run> refutation = try_departures(guess)) return refutation;
  const std::unique_ptr<Suite> own = make_suite(guess, options_, budget);
  if (std::optional<Run> refutation = run_suite(guess, *own)) return refutation;

  const Id own_bound = state_bound(guess, options_);
  const Id bound = std::max(own_bound, model_bound());
  stop = beyond_either(guess) ? Diagnosis::Stop::kOpenInputs : Diagnosis::Stop::kNotStopped;
  if (own_bound < bound) {
    if (std::optional<Run> refutation = run_suite(guess, *make_suite(model_, options_, budget)))
      return refutation;
    SuiteOptions deeper = options_;
    deeper.extra_states += bound - own_bound;
    const std::unique_ptr<Suite> suite = make_suite(guess, deeper, budget);
    if (suite->estimate().inputs >
        std::max(kInputsForLostStates, kSuitesForLostStates * own->estimate().inputs)) {
      stop = Diagnosis::Stop::kFewerStates;
    } else if (std::optional<Run> refutation = run_suite(guess, *suite)) {
      return refutation;
    }
  }
  if (stop == Diagnosis::Stop::kNotStopped)
    proof = {.state_bound = bound, .probed = options_.probe_at_start != kNone};
  return std::nullopt;
}

}  // namespace misstep
