#include "misstep/learn/learn.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/text.hpp"
#include "misstep/learn/earlier_model.hpp"
#include "misstep/learn/equivalence/equivalence_oracle.hpp"
#include "misstep/learn/homing_box.hpp"
#include "misstep/oracle/answer_cache.hpp"
#include "misstep/suite/suite.hpp"

namespace misstep {
namespace {

/// A tree of up to this many nodes is compared with every hypothesis. A larger one waits until the work done
/// since the last comparison pays for the next.
constexpr Id kSmallTree = 300'000;
/// Without a reset, a box is taken for flaky once its homing sequence is longer, or it has been lost so
/// often.
constexpr std::size_t kLongestHomingSequence = 1000;
constexpr int kMostHomesLost = 20;
/// A random test is made longer than its reset is dear, so that price is bounded.
constexpr double kDearestReset = 100'000;

/// Learns a box that has a reset, real or made by homing, into `result`. `real` counts what the box receives.
class Session {
 public:
  Session(Oracle& oracle, const Pool& real, double reset_cost, const LearnOptions& options,
          const Inspector& inspect, Learning& result)
      : oracle_(oracle),
        real_(real),
        reset_cost_(reset_cost),
        options_(options),
        inspect_(inspect),
        result_(result),
        equivalence_(oracle_, options, reset_cost, [this] { show_progress(); }) {}

  /// What is known is in the result, also after a throw.
  void run() {
    try {
      start();
      while (std::optional<Word> counterexample = next_counterexample()) {
        examined_ = false;
        learner_->refine(std::move(*counterexample));
      }
    } catch (const NoVerdict&) {
      hand_over();
      throw;
    }
    hand_over();
  }

 private:
  [[nodiscard]] const Mealy& machine() const { return learner_->hypothesis().machine; }

  void start() {
    std::vector<RunTree::Node> likely_states;
    if (options_.from) likely_states = look_for_states(oracle_, *options_.from, result_.input_names);
    learner_ = options_.algorithm == LearnOptions::Algorithm::kLStar
                   ? lstar_learner(oracle_)
                   : lsharp_learner(oracle_, reset_cost_, likely_states);
  }

  void hand_over() {
    result_.output_names = oracle_.outputs();
    result_.machine = learner_ ? machine() : Mealy(1, result_.input_names.size());
    result_.exact_up_to = examined_ ? equivalence_.exact_up_to() : std::nullopt;
    result_.random_tests = examined_ ? equivalence_.random_tests() : 0;
  }

  std::optional<Word> next_counterexample() {
    while (learner_->advance()) {
      oracle_.budget().check();
      watch_growth();
      show_progress();
    }
    if (oracle_.tree().size() <= kSmallTree + 32 * (oracle_.work() - compared_at_)) {
      if (auto conflict = oracle_.conflict(machine())) return conflict;
      compared_at_ = oracle_.work();
    }
    result_.rounds.push_back({machine().state_count(), real_.tests(), real_.inputs()});
    if (inspect_) {
      Inspection inspection = inspect_(machine(), oracle_);
      if (inspection.enough || inspection.counterexample) return std::move(inspection.counterexample);
    }
    if (options_.max_states && machine().state_count() > *options_.max_states) stop_over_bound();
    examined_ = true;
    if (auto counterexample = equivalence_.counterexample(machine())) return counterexample;
    return oracle_.conflict(machine());
  }

  void watch_growth() {
    const Id states = machine().state_count();
    if (options_.max_states) {
      // The margin gives a flaky box, whose noise looks like new states, the time to contradict itself.
      if (states / 2 > std::uint64_t{*options_.max_states} + 8) stop_over_bound();
    } else if (states > kMostLearnedStates) {
      stop(fmt::format("the system has more than {}, and may not be finite",
                       counted(kMostLearnedStates, "state")));
    } else if (states >= next_probe_) {
      next_probe_ = states + states / 2;
      result_.growth = find_growth(oracle_, learner_->hypothesis());
      if (result_.growth) stop("the system does not seem to be finite");
    }
  }

  [[noreturn]] void stop_over_bound() {
    stop(fmt::format("the system has more than the {} of --max-states",
                     counted(*options_.max_states, "state")));
  }

  [[noreturn]] void stop(const std::string& reason) {
    if (inspect_) inspect_(machine(), oracle_);
    throw NoVerdict(reason);
  }

  void show_progress() const {
    oracle_.budget().progress([this] {
      const std::optional<Id> proved = examined_ ? equivalence_.exact_up_to() : std::nullopt;
      return fmt::format("round {}: {} {}{}; {}, {}", result_.rounds.size() + (examined_ ? 0 : 1),
                         examined_ ? "testing" : "found", counted(machine().state_count(), "state"),
                         proved ? fmt::format(", exact up to {}", *proved) : "",
                         counted(real_.tests(), "reset"), counted(real_.inputs(), "input"));
    });
  }

  Oracle& oracle_;
  const Pool& real_;
  double reset_cost_;
  const LearnOptions& options_;
  const Inspector& inspect_;
  Learning& result_;
  EquivalenceOracle equivalence_;
  std::unique_ptr<Learner> learner_;
  bool examined_ = false;  // whether the examiner's last hypothesis is the present one
  std::uint64_t compared_at_ = 0;
  Id next_probe_ = 8;
};

/// A random sample of old answers can miss the one transition that a new build has changed. This suite
/// cannot, unless the build has more states.
void retry_every_transition(Oracle& oracle, const Mealy& machine) {
  const auto suite = make_suite(machine, {.method = Method::kHsi, .extra_states = 0}, oracle.budget());
  suite->for_each([&](WordView test) {
    oracle.retry({{test.begin(), test.end()}, machine.run(test)});
    return true;
  });
}

void learn_with_reset(Pool& real, const LearnOptions& options, const Inspector& inspect, Learning& result) {
  std::optional<AnswerCache> cache;
  if (!options.cache.empty()) cache.emplace(options.cache, options.fingerprint, result.input_names, real);
  Oracle oracle(real, result.input_names.size(), {options.repeat, cache ? &*cache : nullptr});
  const auto note_cache_use = [&] {
    if (cache) result.cache = {oracle.work(), oracle.recalled(), oracle.retried()};
  };
  try {
    oracle.retry_sample(options.seed);
    Session(oracle, real, options.reset_cost, options, inspect, result).run();
    if (result.exact_up_to && oracle.recalled() > 0) retry_every_transition(oracle, result.machine);
  } catch (const NoVerdict&) {
    note_cache_use();
    throw;
  }
  note_cache_use();
}

/// Notes where the box is now, and makes the initial state one that fits the box's first answers, if any
/// does.
void locate(const HomingBox& box, Learning& result) {
  Mealy& machine = result.machine;
  result.homing->now = machine.after(box.since_home());
  Word first;
  for (const std::string& name : box.first_outputs()) first.push_back(result.output_names.find(name));
  for (State state = 0; state < machine.state_count() && !result.homing->start_known; ++state) {
    result.homing->start_known = machine.run(state, box.first_inputs()) == first;
    if (result.homing->start_known) machine.set_initial(state);
  }
}

void learn_by_homing(Pool& real, const LearnOptions& options, Learning& result) {
  HomingBox box(real, result.input_names.size(), options.seed);
  Pool from_home(box, Names(), real.budget());
  for (int homes_lost = 0;;) {
    result.homing = {box.sequence()};
    from_home.reset();
    Oracle oracle(from_home, result.input_names.size(), {options.repeat});
    try {
      Session(oracle, real, 1 + 2 * static_cast<double>(box.sequence().size()), options, nullptr, result)
          .run();
      return locate(box, result);
    } catch (const Contradiction& contradiction) {
      if (box.sequence().size() > kLongestHomingSequence) throw;
      result.exact_up_to.reset();
      box.lengthen(contradiction.runs.first.inputs);
    } catch (const HomingBox::Lost&) {
      result.exact_up_to.reset();
      if (++homes_lost == kMostHomesLost) throw;
      box.lengthen({});
    }
  }
}

void check_options(const Names& inputs, const LearnOptions& options) {
  if (inputs.empty()) throw UsageError("there are no inputs to give the system");
  if (options.repeat == 0) throw UsageError("--repeat must be at least 1");
  if (options.reset_cost > kDearestReset)
    throw UsageError(fmt::format("--reset-cost is over the limit of {}", kDearestReset));
  if (options.extra_states > kMostLearnedStates)
    throw UsageError(fmt::format("--extra-states is over the limit of {}", kMostLearnedStates));
  if (options.max_states == Id{0}) throw UsageError("--max-states must be at least 1");
  if (options.max_states && options.extra_states)
    throw UsageError("give --max-states or --extra-states, not both");
  if (options.no_reset && !options.cache.empty()) {
    throw UsageError(
        "--cache cannot be used with --no-reset: without a reset, no old run can be tried again");
  }
}

}  // namespace

Learning learn(Box& box, const Names& inputs, const LearnOptions& options, const Budget& budget,
               const Inspector& inspect) {
  check_options(inputs, options);
  Learning result{.input_names = inputs, .machine = Mealy(1, inputs.size())};
  Pool real(box, Names(), budget);
  try {
    if (options.no_reset) {
      learn_by_homing(real, options, result);
    } else {
      learn_with_reset(real, options, inspect, result);
    }
  } catch (const Contradiction& contradiction) {
    result.stopped = contradiction.what();
    result.flaky = contradiction.runs;
    result.exact_up_to.reset();
    if (!options.no_reset) result.output_names = real.outputs();
    result.diagnostics = box.diagnostics();
  } catch (const NoVerdict& failure) {
    if (real.outputs().empty()) throw;
    result.stopped = failure.what();
  }
  result.resets = real.tests();
  result.inputs = real.inputs();
  return result;
}

}  // namespace misstep
