#include "misstep/conform/strategy/repeated_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "misstep/base/random.hpp"
#include "misstep/base/text.hpp"
#include "misstep/conform/follower.hpp"
#include "misstep/conform/strategy/check_agenda.hpp"
#include "misstep/conform/strategy/walker.hpp"
#include "misstep/model/way_back.hpp"

namespace misstep {
namespace {

constexpr double kLeastChance = 1e-6;
/// A choice is given up as rarer than `min_chance` when its absence would otherwise be this unlikely.
constexpr double kUnlikelyAbsence = 1e-6;
/// Testing gives up after straying this often on the way to one check. A reset counts as `kStraysPerReset`.
constexpr std::uint64_t kMostStrays = 50'000;
constexpr std::uint64_t kStraysPerReset = 50;

/// The tries after which an event of this `chance` is still unseen with probability at most `risk`.
std::uint64_t tries_for(double chance, double risk) {
  return static_cast<std::uint64_t>(std::max(1.0, std::ceil(std::log(risk) / std::log1p(-chance))));
}

/// By default, the checks behind extra states are made only if they and their repeats are no more than this.
constexpr double kMostChecks = 20'000;
/// Telling sets of states apart is quadratic in their number, which may be exponential in the model's states.
constexpr Id kMostSetsPerState = 4;
constexpr Id kSetsToSpare = 64;
/// Where random runs are all the testing, they have this many steps for each transition and repeat.
constexpr std::uint64_t kRandomStepsPerCheck = 4;
constexpr double kCutSeconds = 30;

/// Makes the nodes of `observer`, unless they are more than `most`.
bool has_at_most(Observer& observer, std::size_t most) {
  for (Id node = 0; node < observer.size() && observer.size() <= most; ++node) (void)observer.moves(node);
  return observer.size() <= most;
}

double check_count(Observer& observer, Id input_count, Id extra_states) {
  double transitions = 0;
  for (Id node = 0; node < observer.size(); ++node)
    transitions += static_cast<double>(by_input(observer.moves(node)).size());
  const double per_node = std::min<double>(input_count, transitions / observer.size());
  return transitions * std::pow(1 + per_node, extra_states);
}

/// Makes about `steps` random steps, and sets the failure if an answer is forbidden.
RandomRuns run_at_random(const Model& model, const TestOptions& options, std::uint64_t steps, Pool& pool,
                         TestResult& result) {
  Follower follower(model, pool);
  Random random(options.suite.seed);
  Word inputs(model.inputs.size());
  std::iota(inputs.begin(), inputs.end(), 0);
  for (std::uint64_t step = 0; step < steps && !result.failure; ++step) {
    if (step == 0 || (step % (4 * std::uint64_t{model.states.size()}) == 0 && !options.no_reset))
      follower.reset();
    random.shuffle(inputs);
    for (const Input input : inputs) {
      const Follower::Step answer = follower.give(input);
      if (answer == Follower::Step::kForbidden) result.failure = follower.failure();
      if (answer != Follower::Step::kOpen) break;
    }
  }
  return {model.edges.size(), static_cast<std::uint64_t>(std::ranges::count(follower.seen_edges(), true))};
}

class RepeatedTest {
 public:
  RepeatedTest(const Model& model, Observer& observer, Pool& pool, const TestOptions& options,
               RepeatedChecks& checks)
      : model_(model),
        options_(options),
        facts_(checks),
        pool_(pool),
        observer_(observer),
        separators_(observer_, pool.budget()),
        agenda_(observer_, separators_, model.inputs.size(), checks.extra_states, checks.repeats,
                pool.budget()),
        walker_(observer_, model.inputs.size(), pool, tries_for(options.min_chance, kUnlikelyAbsence)),
        random_(options.suite.seed) {}

  void run(TestResult& result) {
    try {
      while (run_once() && strays_ < kMostStrays) strays_ += kStraysPerReset;
      conclude(result);
    } catch (Walker::Forbidden& forbidden) {
      result.passed = pool_.tests() - 1;
      result.failure = std::move(forbidden.failure);
      if (!options_.no_reset) cut(*result.failure);
    }
  }

 private:
  /// One run, or without a reset one stretch of the only run. Says whether there was anything to do.
  bool run_once() {
    if (options_.no_reset) {
      walker_.forget_taken();
    } else {
      walker_.reset();
    }
    bool busy = !options_.no_reset && agenda_.pending(Observer::kStart, CheckAgenda::kAfterReset);
    if (busy) check(CheckAgenda::kAfterReset);
    for (; strays_ < kMostStrays; busy = true) {
      const Walker::Walk walk = walker_.walk_to([this](Id node) { return fresh_input(node, 0) != kNone; });
      if (walk == Walker::Walk::kNoWay) break;
      if (walk == Walker::Walk::kStrayed) {
        ++strays_;
      } else {
        check(fresh_input(walker_.node(), random_.below(model_.inputs.size())));
      }
    }
    return busy;
  }

  /// An input with checks pending that was not yet given at `node` in this run, looking from `first` on.
  [[nodiscard]] Input fresh_input(Id node, Input first) const {
    for (Id tried = 0; agenda_.pending(node) && tried < model_.inputs.size(); ++tried) {
      const Input input = (first + tried) % model_.inputs.size();
      if (agenda_.pending(node, input) && !walker_.taken(node, input)) return input;
    }
    return kNone;
  }

  void check(Input input) {
    const CheckAgenda::Check next = agenda_.take(walker_.node(), input);
    if (walker_.give(next.inputs)) {
      const std::vector<Word>& words = separators_.of(walker_.node());
      if (!words.empty())
        walker_.give(words[next.separator < words.size() ? next.separator : random_.below(words.size())]);
    }
    strays_ = 0;
    ++checks_;
    pool_.budget().progress([this] {
      return fmt::format("{} in {}", counted(checks_, "check"), counted(pool_.tests(), "test"));
    });
  }

  /// The states of the model that are in a node at which `holds`.
  [[nodiscard]] std::set<State> states_where(const std::function<bool(Id)>& holds) const {
    std::set<State> states;
    for (Id node = 0; node < observer_.size(); ++node) {
      if (holds(node)) states.insert(observer_.states(node).begin(), observer_.states(node).end());
    }
    return states;
  }

  [[nodiscard]] std::vector<std::string> listed(const std::set<State>& states) const {
    return model_.states.spell(Word(states.begin(), states.end()));
  }

  /// "push in paid", where the system may as well have been in a state that leaves the input open.
  [[nodiscard]] std::vector<std::string> never_sent(const std::set<State>& reached) {
    std::set<std::pair<State, Input>> sent;
    for (Id node = 0; node < observer_.size(); ++node) {
      if (!walker_.ever_reached(node)) continue;
      for (const Transducer::Move& move : observer_.moves(node)) {
        for (const State state : observer_.states(node)) sent.emplace(state, move.input);
      }
    }
    std::vector<std::string> left;
    for (const Model::Edge& edge : model_.edges) {
      if (edge.input != kNone && reached.contains(edge.from) && sent.emplace(edge.from, edge.input).second)
        left.push_back(fmt::format("{} in {}", model_.inputs[edge.input], model_.states[edge.from]));
    }
    return left;
  }

  void conclude(TestResult& result) {
    std::set<State> unreached = states_where([](Id) { return true; });
    const std::set<State> reached = states_where([this](Id node) { return walker_.ever_reached(node); });
    for (const State state : reached) unreached.erase(state);
    facts_.unreached = listed(unreached);
    facts_.rare =
        listed(states_where([this](Id node) { return walker_.ever_reached(node) && agenda_.pending(node); }));
    facts_.never_sent = never_sent(reached);
    result.passed = pool_.tests();
    if (strays_ < kMostStrays && (!options_.no_reset || facts_.rare.empty())) result.verdict = Verdict::kPass;
  }

  /// Tries ever longer ends of the failing run, each from the node at which it began.
  void cut(Failure& failure) {
    const Budget budget = pool_.budget().at_most(options_.diagnosis_seconds.value_or(kCutSeconds));
    const Word inputs = failure.inputs;
    std::vector<Id> nodes{Observer::kStart};
    for (std::size_t at = 0; at + 1 < inputs.size(); ++at) {
      nodes.push_back(observer_.after(nodes.back(), inputs[at], failure.observed[at]));
    }
    try {
      for (std::size_t length = 0; length < inputs.size();) {
        length = std::min(length + 1 + length / 4, inputs.size());
        for (std::uint64_t left = facts_.repeats; left > 0 && !budget.spent(); --left) {
          if (fails_again(nodes[inputs.size() - length], WordView(inputs).last(length), failure)) return;
        }
      }
    } catch (const NoVerdict&) {  // NOLINT(bugprone-empty-catch): the failure stands as it was seen
    }
  }

  bool fails_again(Id from, WordView ending, Failure& failure) {
    walker_.reset();
    try {
      Walker::Walk walk = Walker::Walk::kStrayed;
      while (walk == Walker::Walk::kStrayed && walker_.run_length() < failure.inputs.size()) {
        walk = walker_.walk_to([from](Id node) { return node == from; });
      }
      if (walk == Walker::Walk::kArrived) walker_.give(ending);
      return false;
    } catch (Walker::Forbidden& again) {
      if (again.failure.inputs.size() < failure.inputs.size()) {
        failure = std::move(again.failure);
        failure.length = Failure::Length::kShrunk;
      }
      return true;
    }
  }

  const Model& model_;
  const TestOptions& options_;
  RepeatedChecks& facts_;
  Pool& pool_;
  Observer& observer_;
  ExposingWords separators_;
  CheckAgenda agenda_;
  Walker walker_;
  Random random_;
  std::uint64_t checks_ = 0;
  std::uint64_t strays_ = 0;  // since the last check
};

}  // namespace

std::uint64_t repeats_for(const TestOptions& options) {
  if (!(options.confidence > 0 && options.confidence < 1)) {
    throw UsageError("the confidence must be above 0 and below 1, such as 0.999");
  }
  if (!(options.min_chance >= kLeastChance && options.min_chance <= 1)) {
    throw UsageError(fmt::format("the least chance of a fault must be from {:f} to 1", kLeastChance));
  }
  return tries_for(options.min_chance, 1 - options.confidence);
}

void run_repeated_checks(const Model& model, const TestOptions& options, Pool& pool, TestResult& result) {
  if (options.no_reset) require_way_back(model, {&model.initial, 1});
  const std::uint64_t repeats = repeats_for(options);
  const bool at_any_price = options.claim == ClaimKind::kComplete;
  Alphabets names;
  const Transducer machine(model, names);
  Observer observer(machine, pool.budget());
  const bool few_sets =
      has_at_most(observer, std::size_t{kMostSetsPerState} * model.states.size() + kSetsToSpare);
  if (!few_sets) {
    result.method = "random runs";
    result.grounds =
        run_at_random(model, options, kRandomStepsPerCheck * repeats * model.edges.size(), pool, result);
    result.passed = pool.tests() - (result.failure ? 1 : 0);
    if (result.failure) return;
    if (!at_any_price || options.no_reset) {
      result.verdict = Verdict::kPass;
      return;
    }
    (void)has_at_most(observer, kNone);
  }

  result.method = "adaptive, repeated";
  auto& checks =
      result.grounds.emplace<RepeatedChecks>(RepeatedChecks{.repeats = repeats,
                                                            .extra_states = options.suite.extra_states,
                                                            .min_chance = options.min_chance,
                                                            .confidence = options.confidence});
  const double most = options.max_inputs ? static_cast<double>(*options.max_inputs) : kMostChecks;
  // Only the default of one extra state gives way: more were asked for on purpose.
  if (!at_any_price && checks.extra_states == 1 &&
      check_count(observer, model.inputs.size(), 1) * static_cast<double>(repeats) > most) {
    checks.extra_states = 0;
    checks.reduced = true;
  }
  RepeatedTest(model, observer, pool, options, checks).run(result);
}

}  // namespace misstep
