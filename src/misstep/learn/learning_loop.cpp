#include "misstep/learn/learning_loop.hpp"

#include <fmt/core.h>

#include <memory>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/learn/earlier_model.hpp"
#include "misstep/learn/equivalence/equivalence_oracle.hpp"
#include "misstep/learn/reset_advice.hpp"
#include "misstep/learn/rivest_schapire.hpp"

namespace misstep {
namespace {

/// A tree of up to this many nodes is compared with every hypothesis. A larger one waits until the work done
/// since the last comparison pays for the next.
constexpr Id kSmallTree = 300'000;

/// Learning from a tree in which no answer is taken back.
class LearningLoop {
 public:
  LearningLoop(Oracle& oracle, const Pool& real, double reset_cost, const LearnOptions& options,
               const Inspector& inspect, ResetAdvice& advice, Learning& result)
      : oracle_(oracle),
        real_(real),
        reset_cost_(reset_cost),
        options_(options),
        inspect_(inspect),
        result_(result),
        equivalence_(oracle, options, reset_cost, [this, &advice] {
          advice.consider(machine());
          show_progress();
        }) {}

  void run() {
    try {
      start();
      while (std::optional<Word> counterexample = next_counterexample()) refine(std::move(*counterexample));
      if (examined_ && oracle_.recalled() > 0) retry_every_transition();
    } catch (const OutOfBudget&) {
      hand_over();
      // A whole model with a known mistake serves better than a fragment that is not much larger.
      if (!result_.machine.complete() && 2 * last_whole_.state_count() > result_.machine.state_count())
        result_.machine = last_whole_;
      throw;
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
    const EquivalenceOracle::Evidence evidence =
        examined_ ? equivalence_.evidence() : EquivalenceOracle::Evidence();
    result_.output_names = oracle_.outputs();
    result_.machine = learner_ ? machine() : Mealy(1, result_.input_names.size());
    result_.exact_up_to = evidence.exact_up_to;
    result_.random_tests = evidence.random_tests;
    result_.hurried = evidence.hurried;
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
    return equivalence_.counterexample(machine());
  }

  void refine(Word counterexample) {
    examined_ = false;
    last_whole_ = machine();
    const Hypothesis& hypothesis = learner_->hypothesis();
    const WrongTransition wrong = find_wrong_transition(oracle_, hypothesis, std::move(counterexample));
    Word word = oracle_.tree().run_to(hypothesis.access[wrong.state]).inputs;
    const std::size_t place = word.size();
    word.push_back(wrong.input);
    word.insert(word.end(), wrong.suffix.begin(), wrong.suffix.end());
    equivalence_.remember(std::move(word), place);
    learner_->refine(wrong);
  }

  /// A random sample of a cache's answers can miss the one transition that a new build has changed. This
  /// suite cannot, unless the build has more states.
  void retry_every_transition() {
    const auto suite = make_suite(machine(), {.method = Method::kHsi, .extra_states = 0}, oracle_.budget());
    std::vector<Query> runs;
    for (const Word& test : all_tests(*suite)) runs.push_back({test, machine().run(test)});
    oracle_.retry_all(runs);
  }

  void watch_growth() {
    const Id states = machine().state_count();
    if (options_.max_states) {
      // The margin gives a flaky system, whose noise looks like new states, the time to contradict itself.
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
    stop(fmt::format("the system has more than the {} that it was said to have",
                     counted(*options_.max_states, "state")));
  }

  [[noreturn]] void stop(const std::string& reason) {
    if (inspect_) inspect_(machine(), oracle_);
    throw NoVerdict(reason);
  }

  void show_progress() const {
    oracle_.budget().progress([this] {
      const std::optional<Id> proved = examined_ ? equivalence_.evidence().exact_up_to : std::nullopt;
      const double to_go = examined_ ? equivalence_.seconds_to_go() : 0;
      return fmt::format("round {}: {} {}{}; {}, {}{}", result_.rounds.size() + (examined_ ? 0 : 1),
                         examined_ ? "testing" : "found", counted(machine().state_count(), "state"),
                         proved ? fmt::format(", exact up to {}", *proved) : "",
                         counted(real_.tests(), "reset"), counted(real_.inputs(), "input"),
                         to_go >= 1 ? fmt::format("; at least {} left", duration_text(to_go)) : "");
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
  Mealy last_whole_;
  bool examined_ = false;  // whether the last hypothesis that was tested is the present one
  std::uint64_t compared_at_ = 0;
  Id next_probe_ = 8;
};

}  // namespace

void run_learning_loop(Oracle& oracle, const Pool& real, double reset_cost, const LearnOptions& options,
                       const Inspector& inspect, Learning& result) {
  ResetAdvice advice(real, options);
  while (true) {
    try {
      return LearningLoop(oracle, real, reset_cost, options, inspect, advice, result).run();
    } catch (const TreeCorrected&) {
      // The rest of the tree answers most questions of the next attempt.
      result.rounds.clear();
    }
  }
}

}  // namespace misstep
