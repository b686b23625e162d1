#include "misstep/suite/smallest.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <tuple>
#include <utility>

#include "misstep/base/random.hpp"
#include "misstep/identify/greedy_identifiers.hpp"
#include "misstep/suite/chaining/chaining.hpp"
#include "misstep/suite/weaving/weaving.hpp"

namespace misstep {
namespace {

constexpr double kWorkPerTest = 20;  // to copy it

// By state, how many of the words "a transition, and up to `extra_states` inputs" end there.
std::vector<double> expected_uses(const Mealy& machine, Id extra_states) {
  constexpr Id kDeepest = 4;  // longer words end much as these do
  std::vector<double> uses(machine.state_count(), 1);
  std::vector<double> paths = uses;
  for (Id depth = 0; depth <= std::min(extra_states, kDeepest); ++depth) {
    std::vector<double> longer(paths.size());
    for (State state = 0; state < machine.state_count(); ++state) {
      for (Input input = 0; input < machine.input_count(); ++input) {
        if (const State to = machine.move(state, input).to; to != kNone) longer[to] += paths[state];
      }
    }
    paths = std::move(longer);
    for (State state = 0; state < machine.state_count(); ++state) uses[state] += paths[state];
  }
  return uses;
}

// About the steps that it takes to follow each state's identifier in every other state, from a sample. Every
// attempt does that several times before it proves anything.
double separating_work(const Mealy& machine, const Identifiers& identifiers) {
  constexpr int kPairs = 1000;
  Random random(1);
  double steps = 0;
  for (int pair = 0; pair < kPairs; ++pair) {
    const State state = random.below(machine.state_count());
    const State rival = random.below(machine.state_count());
    for (const Word& word : identifiers[state]) {
      const std::size_t length = separating_length(machine, state, rival, word);
      steps += static_cast<double>(length == 0 ? word.size() : length);
      if (length > 0) break;
    }
  }
  return steps / kPairs * machine.state_count() * machine.state_count();
}

// An order of proof. States go nearest first, since a test that has got further may not find its way back,
// and in each state go first the checks from which the way back is short. With `identifiers_first`, the
// transitions that identifiers take go before all others: no test gets past one until it is proved.
std::vector<Transition> proof_order(const SearchContext& context, bool identifiers_first, Random& random) {
  const Mealy& machine = context.machine;
  const std::vector<bool> in_identifier = taken_by_identifiers(context);
  std::vector<State> end(machine.state_count());
  for (State state = 0; state < machine.state_count(); ++state) {
    const std::vector<Word>& words = context.choices[state].front();
    end[state] = words.empty() ? state : machine.after(state, words.back());
  }
  std::vector<std::tuple<bool, double, std::uint64_t, double, std::uint64_t, State, Input>> keys;
  for (State state = 0; state < machine.state_count(); ++state) {
    const std::uint64_t turn = random.bits();
    for (Input input = 0; input < machine.input_count(); ++input) {
      const State to = machine.move(state, input).to;
      if (to == kNone) continue;
      keys.emplace_back(
          identifiers_first && !in_identifier[std::size_t{state} * machine.input_count() + input],
          context.detours.by_reset(state), turn, context.detours.between(end[to], state), random.bits(),
          state, input);
    }
  }
  std::sort(keys.begin(), keys.end());
  std::vector<Transition> order;
  order.reserve(keys.size());
  for (const auto& key : keys) order.push_back({std::get<5>(key), std::get<6>(key)});
  return order;
}

// The first few attempts go through the kinds of recipe, the most promising first.
Recipe recipe_for(const SearchContext& context, Id attempt, Random& random) {
  constexpr std::array kFollows{Follow::kLastTest, Follow::kMostTests, Follow::kNoTest};
  return {.cover_seed = random.bits(),
          .order = proof_order(context, attempt / 6 % 2 == 0, random),
          .follow = kFollows[attempt % kFollows.size()],
          .harmonised_start = attempt / 3 % 2 == 0,
          .rival_weight = attempt < 12 ? 1 : 0.25 * (1 << random.below(6))};
}

// `tests`, a few of them cut short or left out.
std::vector<Word> ruined(std::vector<Word> tests, Random& random) {
  for (Id cuts = 1 + random.below(4); cuts > 0; --cuts) {
    Word& test = tests[random.below(tests.size())];
    test.resize(random.chance(0.3) ? 0
                                   : test.size() - std::min<std::size_t>(test.size(), 1 + random.below(8)));
  }
  return tests;
}

// The same for weaving.
Pattern pattern_for(Id attempt, Random& random) {
  constexpr std::array<double, 4> kHubRatios{2, 1e9, 1, 0.5};
  return {.seed = random.bits(),
          .harmonised = attempt % 3 == 1,
          .hub_ratio = kHubRatios[attempt / 2 % kHubRatios.size()]};
}

// The cheapest suite so far of one method, whose results are `Chained` or `Woven`.
template <class Result>
class Contest {
 public:
  using Choices = decltype(Result::recipe);
  using Draw = std::function<Choices(Id attempt)>;
  using Complete = std::function<std::optional<Result>(const Choices&, std::vector<Word>)>;

  // Makes the first attempt.
  Contest(const SearchContext& context, Draw draw, Complete complete)
      : context_(context), draw_(std::move(draw)), complete_(std::move(complete)) {
    attempt(draw_(0), {});
  }

  // Spends half of the search's work on fresh starts, and the rest on cutting the best suite and mending it.
  // Unless attempts are very slow, there are at least `fewest_starts` in all.
  void improve(Id fewest_starts, Random& random) {
    constexpr double kVerySlow = 10;  // times the search's work
    constexpr Id kMostStarts = 64;
    constexpr std::size_t kRoundsPerTest = 20;
    const double first = std::exchange(work_, 0);
    const double allowed = context_.effort.search_work;
    for (Id start = 1; start < kMostStarts; ++start) {
      if (work_ + first >= allowed * (start < fewest_starts ? kVerySlow : 0.5)) break;
      attempt(draw_(start), {});
    }
    for (std::size_t round = 0; round < kRoundsPerTest * best_.tests.size() && work_ + first / 4 < allowed;
         ++round) {
      attempt(Choices(best_.recipe), ruined(best_.tests, random));
    }
  }

  // Infinite if no attempt has ended.
  [[nodiscard]] double cost() const { return cost_; }
  [[nodiscard]] double cost_of_resets() const {
    return context_.reset_cost * static_cast<double>(best_.tests.size());
  }
  [[nodiscard]] std::vector<Word> take_tests() { return std::move(best_.tests); }

 private:
  void attempt(const Choices& choices, std::vector<Word> tests) {
    std::optional<Result> next = complete_(choices, std::move(tests));
    work_ += static_cast<double>(next ? next->work : context_.effort.attempt_work);
    if (!next) return;
    double cost = 0;
    for (const Word& test : next->tests) {
      cost += context_.reset_cost + static_cast<double>(test.size());
      work_ += kWorkPerTest;
    }
    if (cost > cost_) return;
    cost_ = cost;
    best_ = std::move(*next);
  }

  const SearchContext& context_;
  Draw draw_;
  Complete complete_;
  Result best_;
  double cost_ = std::numeric_limits<double>::infinity();
  double work_ = 0;
};

std::optional<SmallSuite> search_suites(const SearchContext& context, std::uint64_t seed,
                                        const Budget& budget) {
  Random random(seed);
  Contest<Chained> chained(
      context, [&](Id attempt) { return recipe_for(context, attempt, random); },
      [&](const Recipe& recipe, std::vector<Word> tests) {
        return chain(context, recipe, std::move(tests), budget);
      });
  if (!Weaving::suits(context)) {
    if (std::isinf(chained.cost())) return std::nullopt;
    chained.improve(2, random);
    return SmallSuite{chained.take_tests(), "chaining"};
  }
  const Weaving weaving(context, budget);
  Contest<Woven> woven(
      context, [&](Id attempt) { return pattern_for(attempt, random); },
      [&](const Pattern& pattern, std::vector<Word> tests) {
        return weaving.weave(pattern, std::move(tests), random.bits());
      });
  constexpr double kWithinReach = 1.1;
  const double least = std::min(chained.cost(), woven.cost());
  if (std::isinf(least)) return std::nullopt;
  // Another recipe may need half as many resets.
  if (chained.cost() <= std::max(kWithinReach * least, least + chained.cost_of_resets() / 2))
    chained.improve(2, random);
  if (woven.cost() <= kWithinReach * least) woven.improve(1, random);
  if (woven.cost() < chained.cost()) return SmallSuite{woven.take_tests(), "weaving"};
  return SmallSuite{chained.take_tests(), "chaining"};
}

}  // namespace

Identifiers cheapest_harmonised(const Mealy& machine, const Separators& separators,
                                const SuiteOptions& options, const Budget& budget) {
  const std::vector<double> uses = expected_uses(machine, options.extra_states);
  const Detours detours(machine, options.reset_cost);
  double word_cost = options.extra_states + 1;
  for (State state = 0; state < machine.state_count(); ++state)
    word_cost += detours.by_reset(state) / machine.state_count();
  const auto cost = [&](const Identifiers& identifiers) {
    double sum = 0;
    for (State state = 0; state < machine.state_count(); ++state) {
      for (const Word& word : identifiers[state])
        sum += uses[state] * (word_cost + static_cast<double>(word.size()));
    }
    return sum;
  };
  Identifiers best = hybrid_identifiers(machine, budget);
  for (const double caution : {0.25, 1.0, 4.0, 16.0}) {
    std::optional<Identifiers> next =
        greedy_identifiers(machine, separators, uses, caution * word_cost, Effort().greedy_work, budget);
    if (!next) break;
    if (cost(*next) < cost(best)) best = std::move(*next);
  }
  return best;
}

std::optional<SmallSuite> smallest_tests(const Mealy& machine, const Separators& separators,
                                         const Identifiers& harmonised, const SuiteOptions& options,
                                         const Budget& budget, const Effort& effort) {
  constexpr double kWidest = 12;
  if (separating_work(machine, harmonised) > effort.separating_work) return std::nullopt;
  const double states = machine.state_count();
  const auto width = static_cast<std::size_t>(
      std::min(kWidest, effort.beam_work / (states * states * (machine.input_count() + 1))));
  Detours detours(machine, options.reset_cost);
  IdentifierChoices choices;
  if (width > 0) {
    detours.allow_walking(machine);
    choices = cheap_identifiers(machine, separators, harmonised, detours, options.extra_states + 1,
                                {width, effort.all_beams_work}, budget);
  } else {
    for (const std::vector<Word>& words : harmonised) choices.push_back({words});
  }
  const std::vector<double> uses = expected_uses(machine, options.extra_states);
  SearchContext context{
      machine, separators,    detours, harmonised, choices, uses, options.extra_states, options.reset_cost,
      effort,  options.passed};
  context.effort.search_work *= options.search_effort;
  return search_suites(context, options.seed, budget);
}

}  // namespace misstep
