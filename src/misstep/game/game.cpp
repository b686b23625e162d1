#include "misstep/game/game.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/game/almost_sure_win.hpp"
#include "misstep/game/best_odds.hpp"
#include "misstep/game/observer.hpp"
#include "misstep/game/sure_win.hpp"
#include "misstep/machine/machine.hpp"

namespace misstep {
namespace {

// How many positions and beliefs are explored at first, by what factor that grows, and where the search for
// a quicker win than one already found ends.
constexpr std::uint64_t kFirstExtent = 1 << 10;
constexpr std::uint64_t kGrowth = 8;
constexpr std::uint64_t kLastExtentToImprove = 1 << 19;

Id grown(Id extent) { return std::min<std::uint64_t>(extent * kGrowth, kNone); }

void record(SureWin win, Id explored_depth, GameResult& result) {
  result.tester_wins = true;
  result.strategy = std::move(win.strategy);
  result.steps = win.steps;
  result.lower_bound = std::min(win.steps - 1, explored_depth) + 1;
  result.optimal = result.lower_bound == win.steps;
  result.probability = result.upper_bound = 1;
}

/// Looks for a win within `extent`, and says whether there is no need to look further.
bool decide_within(const Players& players, Id extent, const Budget& budget, GameResult& result) {
  const GameRules& rules = result.rules;
  const Id horizon = rules.horizon.value_or(kNone);
  const Arena arena(players, false, {extent, horizon}, budget);
  const Beliefs beliefs(arena, rules.tester, extent, budget);
  if (std::optional<SureWin> win = sure_win(beliefs); win && win->steps <= horizon) {
    record(std::move(*win), beliefs.explored_depth(), result);
    return result.optimal || extent >= kLastExtentToImprove;
  }
  if (rules.system == SystemPlayer::kRandom && !rules.horizon) {
    if (std::optional<Strategy> strategy = almost_sure_win(beliefs, budget)) {
      result.tester_wins = true;
      result.strategy = std::move(*strategy);
      return true;
    }
  }
  return beliefs.explored_depth() >= horizon;
}

/// What an adaptive tester cannot win, a preset one cannot either. Its beliefs are much smaller, so it looks
/// further ahead.
bool lost_even_adaptively(const Players& players, Id extent, const Budget& budget, const GameResult& result) {
  if (result.rules.tester == Tester::kAdaptive || result.tester_wins) return false;
  GameResult stronger{.rules = result.rules};
  stronger.rules.tester = Tester::kAdaptive;
  return decide_within(players, grown(grown(extent)), budget, stronger) && !stronger.tester_wins;
}

/// A reset is left out: what survives from the start survives again after each reset.
void decide(const Players& players, const Budget& budget, GameResult& result) {
  try {
    Id extent = kFirstExtent;
    while (!decide_within(players, extent, budget, result) &&
           !lost_even_adaptively(players, extent, budget, result)) {
      extent = grown(extent);
    }
  } catch (const OutOfBudget&) {
    if (!result.tester_wins) throw;
  }
}

double chance_of_violation(const Players& players, WordView inputs, const Budget& budget) {
  Observer observer(players.specification, budget);
  std::map<std::pair<State, Id>, double> positions{{{players.system.initial(), Observer::kStart}, 1.0}};
  double chance = 0;
  for (const Input input : inputs) {
    budget.check();
    for (const auto& [position, mass] : std::exchange(positions, {})) {
      if (observer.moves(position.second, input).empty()) continue;
      const Transducer::Moves answers = on_input(players.system.moves(position.first), input);
      if (answers.empty()) chance += mass;
      for (const Transducer::Move& move : answers) {
        const Id after = observer.after(position.second, input, move.output);
        (after == kNone ? chance : positions[{move.to, after}]) += mass / static_cast<double>(answers.size());
      }
    }
  }
  return chance;
}

void repeat_violation(const Players& players, const Budget& budget, GameResult& result) {
  LoopingWord lasso{.repeated = result.violation->inputs};
  lasso.repeated.push_back(Strategy::kReset);
  result.tester_wins = true;
  result.strategy = preset_strategy(lasso);
  result.chance_per_try = chance_of_violation(players, result.violation->inputs, budget);
}

void play_the_odds(const Players& players, const Budget& budget, GameResult& result) {
  constexpr double kNearlySure = 1 - 1e-6;
  const GameRules& rules = result.rules;
  Odds odds = best_odds(Arena(players, rules.reset, {.depth = *rules.horizon}, budget), rules.tester,
                        *rules.horizon, rules.max_work, budget.at_most(budget.seconds_left() * 0.8));
  result.strategy = std::move(odds.strategy);
  result.probability = odds.probability;
  result.upper_bound = odds.upper_bound;
  result.optimal = odds.optimal;
  // Rounding cannot tell certainty from what is close to it.
  if (odds.upper_bound > kNearlySure) decide(players, budget, result);
}

Machine prepare_player(const Model& model, const Budget& budget) {
  return prepare(model, {.observe = model.has_outputs() ? Observe::kAsDrawn : Observe::kOutputs}, budget);
}

/// A step that `system` lacks only for the bound on a counter is no fault. It gets an output that the
/// specification allows everywhere, and after which nothing more can be asked.
void end_play_at_bound(const Machine& machine, Model& system, Model& specification) {
  const std::string beyond = "(past the bound)";
  const Output own = system.outputs.add(beyond);
  for (State state = 0; state < system.states.size(); ++state) {
    for (Input input = 0; input < system.inputs.size(); ++input) {
      if (machine.withheld(state, input)) system.edges.push_back({state, state, input, own});
    }
  }
  const State end = specification.add_state(beyond);
  const Output allowed = specification.outputs.add(beyond);
  for (const Model::Edge& edge : std::vector(specification.edges))
    specification.edges.push_back({edge.from, end, edge.input, allowed});
}

void solve(const Model& specification, const Model& system, const Budget& budget, GameResult& result) {
  const GameRules& rules = result.rules;
  const Transducer allowed(specification, result.names);
  const Transducer actual(system, result.names);
  const Players players{allowed, actual, specification.inputs.size()};
  result.violation = shortest_violation(allowed, actual, budget);
  if (!result.violation || result.violation->inputs.size() > rules.horizon.value_or(kNone)) return;
  if (rules.system == SystemPlayer::kRandom && rules.horizon) {
    play_the_odds(players, budget, result);
  } else if (rules.system == SystemPlayer::kRandom && rules.reset) {
    repeat_violation(players, budget, result);
  } else {
    decide(players, budget, result);
  }
  if (result.preset()) result.strategy = preset_strategy(lasso_of(result.strategy));
}

}  // namespace

GameResult solve_game(const Model& specification, const Model& system, const GameRules& rules,
                      const Budget& budget) {
  if (rules.horizon > kMaxHorizon)
    throw UsageError(fmt::format("the horizon is over the limit of {}", grouped(kMaxHorizon)));
  GameResult result{.rules = rules, .optimal = rules.horizon.has_value()};
  const Machine suspect = prepare_player(system, budget);
  result.specification = prepare_player(specification, budget).flat();
  Model allowed = result.specification;
  Model actual = suspect.flat();
  if (!actual.cut_off.empty()) end_play_at_bound(suspect, actual, allowed);
  solve(allowed, actual, budget, result);

  result.cut_off = actual.cut_off.empty() ? allowed.cut_off : actual.cut_off;
  if (result.cut_off.empty()) return result;
  if (!result.tester_wins)
    throw NoVerdict(
        fmt::format("the tester cannot win with {}, but the model goes on beyond that", result.cut_off));
  result.optimal = false;
  result.lower_bound = 1;
  return result;
}

}  // namespace misstep
