#include "misstep/conform/strategy/repeated_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "misstep/base/random.hpp"
#include "misstep/base/text.hpp"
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

class RepeatedTest {
 public:
  RepeatedTest(const Model& model, const Transducer& machine, Pool& pool, const RepeatOptions& options)
      : model_(model),
        options_(options),
        repeats_(repeats_for(options)),
        pool_(pool),
        observer_(machine, pool.budget()),
        separators_(observer_, pool.budget()),
        agenda_(observer_, separators_, model.inputs.size(), options.extra_states, repeats_, pool.budget()),
        walker_(observer_, model.inputs.size(), pool, tries_for(options.min_chance, kUnlikelyAbsence)),
        random_(options.seed) {}

  void run(TestResult& result) {
    try {
      if (observer_.size() > model_.states.size()) stroll();
      while (run_once() && strays_ < kMostStrays) strays_ += kStraysPerReset;
      conclude(result);
    } catch (Walker::Forbidden& forbidden) {
      result.verdict = Verdict::kFail;
      result.passed = pool_.tests() - 1;
      result.failure = std::move(forbidden.failure);
      if (!options_.no_reset) shorten(*result.failure);
      result.claim = options_.no_reset ? "Without a reset, this run can be neither confirmed nor shrunk."
                                       : "The system may have to make the same choices to show it again.";
    } catch (const NoVerdict& reason) {
      result.claim = fmt::format("Testing stopped after {}: {}.", counted(checks_, "check"), reason.what());
    }
  }

 private:
  /// Random runs, which show a plain fault at once where many sets of states make the checks slow to plan.
  void stroll() {
    const std::uint64_t run_length = 4 * model_.states.size();
    for (std::uint64_t step = 0; step < repeats_ * model_.edges.size(); ++step) {
      if (step % run_length == 0 && !options_.no_reset) walker_.reset();
      walker_.step(random_.below(model_.inputs.size()));
    }
  }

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

  [[nodiscard]] std::string listed(const std::set<State>& states) const {
    return list_some(model_.states.spell(Word(states.begin(), states.end())));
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
    const std::string unseen = listed(unreached);
    const std::string rare =
        listed(states_where([this](Id node) { return walker_.ever_reached(node) && agenda_.pending(node); }));
    result.passed = pool_.tests();
    if (strays_ >= kMostStrays || (options_.no_reset && !rare.empty())) {
      result.claim =
          fmt::format("No answer was wrong, but the system could not be led often enough to: {}.", rare);
      return;
    }
    result.verdict = Verdict::kPass;
    result.claim = fmt::format(
        "Every answer was one that the model allows. Each check of each transition reached{} was made {}.\n"
        "So a single fault, behind up to {}, that one check shows at least {:g}% of the time would have "
        "been found with confidence {:g}%.",
        rare.empty() ? "" : " often enough", counted(repeats_, "time"),
        counted(options_.extra_states, "extra state"), options_.min_chance * 100, options_.confidence * 100);
    if (options_.no_reset)
      result.claim += " Without a reset, the check must show it wherever in the run it is made.";
    if (!rare.empty()) result.claim += fmt::format("\nReached too rarely to be checked in full: {}.", rare);
    if (!unseen.empty()) result.claim += fmt::format("\nNever reached, as the model allows: {}.", unseen);
    if (const std::vector<std::string> left = never_sent(reached); !left.empty()) {
      result.claim += fmt::format(
          "\nNever sent, as the system may have been where the model leaves it open: {}.", list_some(left));
    }
  }

  /// Tries ever longer ends of the failing run, each from the node at which it began.
  void shorten(Failure& failure) {
    const Budget budget = pool_.budget().at_most(options_.shrink_seconds);
    const Word inputs = failure.inputs;
    std::vector<Id> nodes{Observer::kStart};
    for (std::size_t at = 0; at + 1 < inputs.size(); ++at) {
      nodes.push_back(observer_.after(nodes.back(), inputs[at], failure.observed[at]));
    }
    try {
      for (std::size_t length = 0; length < inputs.size();) {
        length = std::min(length + 1 + length / 4, inputs.size());
        for (std::uint64_t left = repeats_; left > 0 && !budget.spent(); --left) {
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
      failure.confirmed = true;
      return true;
    }
  }

  const Model& model_;
  const RepeatOptions& options_;
  std::uint64_t repeats_;
  Pool& pool_;
  Observer observer_;
  ExposingWords separators_;
  CheckAgenda agenda_;
  Walker walker_;
  Random random_;
  std::uint64_t checks_ = 0;
  std::uint64_t strays_ = 0;  // since the last check
};

}  // namespace

std::uint64_t repeats_for(const RepeatOptions& options) {
  if (!(options.confidence > 0 && options.confidence < 1)) {
    throw UsageError("the confidence must be above 0 and below 1, such as 0.999");
  }
  if (!(options.min_chance >= kLeastChance && options.min_chance <= 1)) {
    throw UsageError(fmt::format("the least chance of a fault must be from {:f} to 1", kLeastChance));
  }
  return tries_for(options.min_chance, 1 - options.confidence);
}

TestResult test_nondeterministic(const Model& model, Box& box, const RepeatOptions& options,
                                 const Budget& budget) {
  if (options.no_reset) require_way_back(model, {&model.initial, 1});
  Alphabets names;
  const Transducer machine(model, names);
  Pool pool(box, model.outputs, budget);
  TestResult result{.method = "adaptive, repeated"};
  RepeatedTest(model, machine, pool, options).run(result);
  result.outputs = pool.outputs();
  result.tests = pool.tests();
  result.inputs = pool.inputs();
  return result;
}

}  // namespace misstep
