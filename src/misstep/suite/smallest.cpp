#include "misstep/suite/smallest.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "misstep/base/random.hpp"
#include "misstep/identify/greedy_identifiers.hpp"
#include "misstep/suite/chaining.hpp"

namespace misstep {
namespace {

// Bounds on effort, in steps.
constexpr std::uint64_t kMostWork = 3'000'000'000;  // for the first suite
constexpr std::uint64_t kSearchWork = 3'000'000;    // for all the others
constexpr double kBeamWork = 6e6;                   // for one input of all identifiers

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

// An order of proof. States go nearest first, since a test that has got further may not find its way back,
// and in each state go first the checks from which the way back is short. With `identifiers_first`, the
// transitions that identifiers take go before all others: no test gets past one until it is proved.
std::vector<Transition> proof_order(const Materials& materials, bool identifiers_first, Random& random) {
  const Mealy& machine = materials.machine;
  std::vector<bool> in_identifier(std::size_t{machine.state_count()} * machine.input_count());
  std::vector<State> end(machine.state_count());
  for (State state = 0; state < machine.state_count(); ++state) {
    end[state] = state;
    for (const Word& word : materials.choices[state].front()) {
      end[state] = state;
      for (const Input input : word) {
        in_identifier[std::size_t{end[state]} * machine.input_count() + input] = identifiers_first;
        end[state] = machine.move(end[state], input).to;
      }
    }
  }
  std::vector<std::tuple<bool, double, std::uint64_t, double, std::uint64_t, State, Input>> keys;
  for (State state = 0; state < machine.state_count(); ++state) {
    const std::uint64_t turn = random.bits();
    for (Input input = 0; input < machine.input_count(); ++input) {
      const State to = machine.move(state, input).to;
      if (to == kNone) continue;
      keys.emplace_back(!in_identifier[std::size_t{state} * machine.input_count() + input],
                        materials.detours.by_reset(state), turn, materials.detours.between(end[to], state),
                        random.bits(), state, input);
    }
  }
  std::sort(keys.begin(), keys.end());
  std::vector<Transition> order;
  order.reserve(keys.size());
  for (const auto& key : keys) order.push_back({std::get<5>(key), std::get<6>(key)});
  return order;
}

// The first few attempts go through the kinds of recipe, the most promising first.
Recipe recipe_for(const Materials& materials, Id attempt, Random& random) {
  return {.cover_seed = random.bits(),
          .order = proof_order(materials, (attempt & 2) == 0, random),
          .follow = (attempt & 1) == 0,
          .harmonised_start = (attempt & 4) == 0,
          .rival_weight = attempt < 8 ? 1 : 0.25 * (1 << random.below(6))};
}

// `tests`, a few of them cut short or left out.
std::vector<Word> ruined(std::vector<Word> tests, Random& random) {
  for (Id cuts = 1 + random.below(4); cuts > 0; --cuts) {
    Word& test = tests[random.below(tests.size())];
    test.resize(random.chance(0.3) ? 0
                                   : test.size() - std::min<std::size_t>(test.size(), 1 + random.below(8)));
  }
  std::erase(tests, Word());
  return tests;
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
    Identifiers next = greedy_identifiers(machine, separators, uses, caution * word_cost, budget);
    if (cost(next) < cost(best)) best = std::move(next);
  }
  return best;
}

std::optional<std::vector<Word>> smallest_tests(const Mealy& machine, const Separators& separators,
                                                const Identifiers& harmonised, const SuiteOptions& options,
                                                const Budget& budget) {
  constexpr double kWidest = 12;
  const double states = machine.state_count();
  const auto width = static_cast<std::size_t>(
      std::min(kWidest, kBeamWork / (states * states * (machine.input_count() + 1))));
  Detours detours(machine, options.reset_cost);
  IdentifierChoices choices;
  if (width > 0) {
    detours.allow_walking(machine);
    choices =
        cheap_identifiers(machine, separators, harmonised, detours, options.extra_states + 1, width, budget);
  } else {
    for (const std::vector<Word>& words : harmonised) choices.push_back({words});
  }
  const std::vector<double> uses = expected_uses(machine, options.extra_states);
  const Materials materials{machine, separators,           detours,           harmonised, choices,
                            uses,    options.extra_states, options.reset_cost};

  Random random(options.seed);
  std::optional<Chained> best = chain(materials, recipe_for(materials, 0, random), {}, kMostWork, budget);
  if (!best) return std::nullopt;
  std::uint64_t work = best->work;
  const auto attempt = [&](const Recipe& recipe, std::vector<Word> tests) {
    std::optional<Chained> next = chain(materials, recipe, std::move(tests), kMostWork, budget);
    work += next ? next->work : kMostWork;
    if (next && next->cost <= best->cost) best = std::move(next);
  };
  for (Id tries = 1; work < kSearchWork / 2 && tries < 64; ++tries)
    attempt(recipe_for(materials, tries, random), {});
  for (Id rounds = 0; work < kSearchWork && rounds < 20 * best->tests.size(); ++rounds)
    attempt(best->recipe, ruined(best->tests, random));
  return std::move(best->tests);
}

}  // namespace misstep
