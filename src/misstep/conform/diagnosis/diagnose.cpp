#include "misstep/conform/diagnosis/diagnose.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/text.hpp"
#include "misstep/conform/diagnosis/arrow_diagnosis.hpp"
#include "misstep/conform/diagnosis/departures.hpp"
#include "misstep/conform/diagnosis/guess_check.hpp"
#include "misstep/conform/diagnosis/single_changes.hpp"
#include "misstep/conform/strategy/suite_run.hpp"
#include "misstep/identify/pairs.hpp"
#include "misstep/learn/learn.hpp"
#include "misstep/repair/repair.hpp"
#include "misstep/suite/probe.hpp"

// GCC 12 reports this in the destructor of a vector of vectors, once it is inlined.
#pragma GCC diagnostic ignored "-Wfree-nonheap-object"

namespace misstep {
namespace {

/// Up to this many changes are guessed and tested one proposal at a time, which costs about one suite.
/// Beyond, learning the system is quicker than the solver, and takes fewer tests than its wrong guesses.
constexpr Id kFewChanges = 2;
/// The time for the solver: for all those proposals, and for the changes that lead to a learned system.
constexpr double kSecondsToPropose = 1;
constexpr double kSecondsToCompare = 2;
/// The model already leads to most states of the system, so learning needs fewer random tests than usual.
constexpr double kLearningEffort = 0.3;
/// Of a model that cannot be learned from, at most this many further tests look for more differences.
constexpr std::uint64_t kMostFurtherTests = 20'000;

class Diagnoser {
 public:
  Diagnoser(const TestPlan& plan, Oracle& oracle, const DiagnosisOptions& options, Failure& failure,
            Diagnosis& diagnosis)
      : plan_(plan),
        machine_(*plan.machine),
        model_(machine_.table()),
        oracle_(oracle),
        options_(options),
        budget_(oracle.budget()),
        failure_(failure),
        diagnosis_(diagnosis),
        check_(plan, oracle, failure) {}

  void run() {
    const bool complete = reachable_part(model_).complete();
    const bool as_table = machine_.is_as_drawn() && !machine_.drawn().statechart &&
                          machine_.flat().edges.size() == machine_.drawn().edges.size();
    if (!(complete && as_table) && try_arrows(complete)) return;
    if (diagnosis_.suspects.empty() && try_single_changes()) return;
    if (!complete) return run_further_tests();
    diagnosis_.suspects.clear();
    if (!try_few_changes()) learn_system();
  }

  /// Puts what is known into the diagnosis.
  void conclude() {
    if (!suspects_.empty() || !changes_.empty()) {
      diagnosis_.model = plan_.model;
      diagnosis_.suspects = edge_changes(*plan_.model, oracle_.outputs(), suspects_);
      diagnosis_.changes = edge_changes(*plan_.model, oracle_.outputs(), changes_);
    }
    diagnosis_.differences = observed_differences(model_, plan_.model->inputs, oracle_);
    if (diagnosis_.proof && diagnosis_.proof->kind == ClaimKind::kComplete)
      diagnosis_.all_differences_up_to = diagnosis_.proof->state_bound;
    if (!diagnosis_.proof && !diagnosis_.system) return;
    // A reset that leaks looks just like that, and then no transition is to blame.
    if (const State start = fitting_start(model_, oracle_); start != kNone) {
      diagnosis_.proof.reset();
      diagnosis_.all_differences_up_to = 0;
      diagnosis_.stop = Diagnosis::Stop::kOtherStart;
      diagnosis_.detail = plan_.model->states[start];
    }
  }

 private:
  [[nodiscard]] Mealy with(const Change& change) const { return changed(model_, {&change, 1}); }

  [[nodiscard]] std::optional<Word> separating(const Mealy& a, const Mealy& b) const {
    return shortest_separating(a, a.initial(), b, b.initial(), budget_);
  }

  // Under a probe, a transition's output names its target.
  [[nodiscard]] bool fits_probe(const Change& change) const {
    return plan_.suite_options.probe_at_start == kNone || with_probe(with(change), plan_.suite_options);
  }

  bool try_arrows(bool complete) {
    ArrowDiagnosis found = diagnose_arrows(
        machine_, plan_.listed, oracle_, {failure_.inputs, failure_.observed}, options_.max_changes, budget_);
    if (found.failure.inputs != failure_.inputs)
      failure_ = failure_of(model_, found.failure, Failure::Length::kShrunk);
    // A guess that has not passed its tests is dropped where learning can do better.
    if (complete && !found.passed && !budget_.spent()) return false;
    if (found.shortest) failure_.length = Failure::Length::kShortest;
    diagnosis_.model = {plan_.machine, &machine_.drawn()};
    diagnosis_.suspects = std::move(found.suspects);
    diagnosis_.changes = std::move(found.changes);
    diagnosis_.witnesses = std::move(found.witnesses);
    diagnosis_.lower_bound = found.lower_bound;
    if (found.proved) {
      diagnosis_.proof = found.passed;
      return true;
    }
    budget_.check();
    diagnosis_.stop = !found.stopped.empty() ? Diagnosis::Stop::kBudget
                      : found.passed         ? Diagnosis::Stop::kFewerStates
                                             : Diagnosis::Stop::kOpenInputs;
    diagnosis_.detail = found.stopped;
    return !diagnosis_.changes.empty();
  }

  // After `refute` has found nothing.
  void accept() {
    diagnosis_.proof = check_.proof;
    diagnosis_.stop = check_.stop;
    if (check_.proof) failure_.length = Failure::Length::kShortest;
  }

  void keep_those_that_allow(const Run& run) {
    std::erase_if(suspects_, [&](const Change& change) { return !allows(model_, change, run); });
  }

  // Each test refutes the first suspect or its rival. Suspects that no test can tell from the first stay.
  void tell_apart() {
    for (std::size_t rival = 1; rival < suspects_.size();) {
      budget_.progress([&] { return "telling " + counted(suspects_.size(), "suspect") + " apart"; });
      const Change first = suspects_[0];
      const std::optional<Word> word = separating(with(first), with(suspects_[rival]));
      if (!word || check_.sendable(*word).size() < word->size()) {
        ++rival;
        continue;
      }
      const Run run = oracle_.ask(*word);
      const auto allowed = [&](const Change& change) { return allows(model_, change, run); };
      rival = allowed(first) ? std::count_if(suspects_.begin(),
                                             suspects_.begin() + static_cast<std::ptrdiff_t>(rival), allowed)
                             : 1;
      keep_those_that_allow(run);
    }
  }

  bool try_single_changes() {
    suspects_ = single_changes(model_, {failure_.inputs, failure_.observed}, oracle_.tree(), budget_);
    diagnosis_.lower_bound = 1;
    if (options_.passed_tests) {
      options_.passed_tests([this](WordView test) {
        keep_those_that_allow({{test.begin(), test.end()}, model_.run(test)});
        return !suspects_.empty();
      });
    }
    std::ranges::stable_partition(suspects_, [this](const Change& change) { return fits_probe(change); });
    for (tell_apart(); !suspects_.empty(); tell_apart()) {
      if (const std::optional<Run> refutation = check_.refute(with(suspects_[0]))) {
        keep_those_that_allow(*refutation);
        continue;
      }
      changes_ = {suspects_[0]};
      if (fits_probe(suspects_[0]))
        std::erase_if(suspects_, [this](const Change& change) { return !fits_probe(change); });
      accept();
      return true;
    }
    diagnosis_.lower_bound = 2;
    return false;
  }

  // A least repair for `runs`, if one of at most `most` changes is found before `seconds` are used up.
  std::optional<std::vector<Change>> propose(const RunTree& runs, Id add_states, Id most, double& seconds) {
    budget_.progress([&] { return fmt::format("looking for {} or more changes", diagnosis_.lower_bound); });
    if (diagnosis_.lower_bound > most) return std::nullopt;
    const double start = now();
    const Repairs found = least_repairs(
        model_, runs, {.add_states = add_states, .lower_bound = diagnosis_.lower_bound, .max_size = most},
        budget_.at_most(seconds));
    seconds -= now() - start;
    // Each further new state would cost a change for every input, and one to get there.
    const std::size_t with_more_states = std::size_t{add_states + 1} * model_.input_count() + 1;
    diagnosis_.lower_bound =
        std::max<Id>(diagnosis_.lower_bound, std::min(found.lower_bound, with_more_states));
    return found.optimal() ? std::optional(found.repairs[0]) : std::nullopt;
  }

  bool try_few_changes() {
    double seconds = kSecondsToPropose;
    while (auto changes = propose(oracle_.tree(), 0, std::min(kFewChanges, options_.max_changes), seconds)) {
      if (check_.refute(changed(model_, *changes))) continue;
      if (!check_.proof) break;
      set_changes(std::move(*changes));
      accept();
      return true;
    }
    return false;
  }

  void set_changes(std::vector<Change> changes) {
    const Mealy system = changed(model_, changes);
    std::vector<Run> witnesses;
    for (std::size_t at = 0; at < changes.size(); ++at) {
      std::vector<Change> others = changes;
      // Without its transition a new state would leave the input open, so it gets another answer there.
      others[at].move = changes[at].state < model_.state_count()
                            ? model_.move(changes[at].state, changes[at].input)
                            : Mealy::Move{oracle_.outputs().size(), 0};
      witnesses.push_back(oracle_.ask(separating(system, changed(model_, others)).value_or(failure_.inputs)));
    }
    changes_ = std::move(changes);
    diagnosis_.witnesses = std::move(witnesses);
  }

  Learning learn_once() {
    const SuiteOptions& suite = plan_.suite_options;
    Learning learning = learn_from(oracle_, *plan_.model,
                                   {.extra_states = suite.extra_states,
                                    .least_bound = check_.model_bound(),
                                    .effort = kLearningEffort,
                                    .reset_cost = std::min(suite.reset_cost, kDearestReset),
                                    .seed = suite.seed});
    if (const auto& runs = learning.flaky)
      throw Contradiction(runs->first.inputs, runs->first.outputs, runs->second.outputs);
    if (!learning.stopped.empty()) throw OutOfBudget(learning.stopped);
    return learning;
  }

  void learn_system() {
    Learning learned = learn_once();
    while (check_.try_departures(learned.machine)) learned = learn_once();
    const Mealy& system = learned.machine;
    diagnosis_.system = learned.model();
    if (learned.exact_up_to < check_.model_bound()) {
      diagnosis_.stop = Diagnosis::Stop::kFewerStates;
      return;
    }
    diagnosis_.all_differences_up_to = *learned.exact_up_to;
    failure_.length = Failure::Length::kShortest;
    diagnosis_.stop = Diagnosis::Stop::kTooManyChanges;
    if (!find_changes_to(system)) return;
    diagnosis_.proof = {.state_bound = *learned.exact_up_to};
    diagnosis_.stop = Diagnosis::Stop::kNotStopped;
  }

  // The learned system answers for the real one here, so no further test is run.
  bool find_changes_to(const Mealy& system) {
    const Id more_states = system.state_count() - std::min(system.state_count(), model_.state_count());
    const std::size_t least = more_states == 0 ? 0 : std::size_t{more_states} * model_.input_count() + 1;
    diagnosis_.lower_bound = std::max<Id>(diagnosis_.lower_bound, least);
    const Id add_states = std::max(more_states, options_.max_changes / model_.input_count());
    RunTree runs = oracle_.tree();
    double seconds = kSecondsToCompare;
    while (auto changes = propose(runs, add_states, options_.max_changes, seconds)) {
      const Mealy guess = changed(model_, *changes);
      std::optional<Word> word = check_.beyond_either(guess);
      if (!word) word = separating(guess, system);
      if (!word) {
        set_changes(std::move(*changes));
        return true;
      }
      (void)runs.add(*word, system.run(*word));
    }
    return false;
  }

  void run_further_tests() {
    std::vector<Query> queries;
    plan_.listed.suite->for_each([&](WordView test) {
      queries.push_back(defined_query(model_, test));
      return queries.size() < kMostFurtherTests;
    });
    oracle_.ask_all(queries);
    diagnosis_.stop = Diagnosis::Stop::kOpenInputs;
  }

  const TestPlan& plan_;
  const Machine& machine_;
  const Mealy& model_;
  Oracle& oracle_;
  const DiagnosisOptions& options_;
  const Budget& budget_;
  Failure& failure_;
  Diagnosis& diagnosis_;
  GuessCheck check_;
  std::vector<Change> suspects_;  // to the table
  std::vector<Change> changes_;
};

}  // namespace

void diagnose(const TestPlan& plan, Oracle& oracle, const DiagnosisOptions& options, Failure& failure,
              Diagnosis& diagnosis) {
  Diagnoser diagnoser(plan, oracle, options, failure, diagnosis);
  try {
    diagnoser.run();
  } catch (const OutOfBudget&) {
    diagnoser.conclude();
    throw;
  }
  diagnoser.conclude();
}

}  // namespace misstep
