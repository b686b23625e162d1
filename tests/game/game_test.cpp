#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>

#include "game/board.hpp"
#include "misstep/box/model_box.hpp"
#include "misstep/game/play.hpp"

namespace misstep {
namespace {

constexpr std::array kTesters = {Tester::kPreset, Tester::kAdaptive};
constexpr std::size_t kMostBeliefs = 16;

/// Calls `check` for each tester and each random board on which the oracle is quick.
void for_small_games(
    std::uint64_t seeds,
    const std::function<void(const Board&, Tester, const std::set<Board::Positions>&)>& check) {
  for (std::uint64_t seed = 0; seed < seeds && !testing::Test::HasFailure(); ++seed) {
    const Board board = random_board(seed);
    for (const Tester tester : kTesters) {
      SCOPED_TRACE(fmt::format("seed {}, tester {}", seed, static_cast<int>(tester)));
      if (const auto beliefs = board.beliefs(tester, kMostBeliefs)) check(board, tester, *beliefs);
    }
  }
}

// A lock of `length` steps, each of which opens with probability 1/2. The system answers wrongly at its end.
Board slippery_lock(Id length) {
  Model specification = named(Mealy(length + 1, 2), 3);
  for (State state = 0; state < length; ++state) {
    specification.edges.push_back({state, state + 1, state % 2, 1});
    specification.edges.push_back({state, state, state % 2, 0});
    specification.edges.push_back({state, 0, 1 - state % 2, 0});
  }
  specification.edges.push_back({length, 0, 0, 0});
  Model system = specification;
  system.edges.back().output = 2;
  return {specification, system};
}

TEST(AdversarialGame, IsWonInAsFewStepsAsBruteForceNeeds) {
  std::map<std::pair<Tester, bool>, int> seen;
  for_small_games(2000, [&](const Board& board, Tester tester, const auto& beliefs) {
    const std::optional<Id> steps = board.sure_steps(tester, beliefs);
    const GameResult result = board.solve({SystemPlayer::kAdversarial, tester});
    ++seen[{tester, steps.has_value()}];
    ASSERT_EQ(result.tester_wins, steps.has_value());
    ASSERT_EQ(result.steps, steps);
    ASSERT_EQ(board.solve({SystemPlayer::kAdversarial, tester, true}).steps, steps);
    if (!steps) return;
    ASSERT_TRUE(result.optimal);
    ASSERT_TRUE(board.score(result.strategy, *steps).sure);
    ASSERT_TRUE(board.solve({SystemPlayer::kAdversarial, tester, false, steps}).tester_wins);
    ASSERT_FALSE(board.solve({SystemPlayer::kAdversarial, tester, false, *steps - 1}).tester_wins);
  });
  EXPECT_EQ(seen.size(), 4U);
}

TEST(RandomGame, IsWonWhenBruteForceWinsAndByAStrategyThatNeverLosesHope) {
  std::set<std::pair<Tester, bool>> by_chance_alone;
  for_small_games(1200, [&](const Board& board, Tester tester, const auto& beliefs) {
    const bool wins = tester == Tester::kPreset ? board.preset_wins_by_chance(beliefs)
                                                : board.adaptive_wins_by_chance(beliefs);
    const GameResult result = board.solve({SystemPlayer::kRandom, tester});
    if (result.violation && !result.steps) by_chance_alone.emplace(tester, wins);
    ASSERT_EQ(result.tester_wins, wins);
    ASSERT_EQ(board.never_hopeless(result.strategy), wins);
    for (const Strategy::Node& node : result.strategy.nodes) {
      ASSERT_TRUE(tester == Tester::kAdaptive || node.branches.empty());
    }
  });
  EXPECT_EQ(by_chance_alone.size(), 4U);
}

TEST(RandomGame, WithAResetIsWonUnlessTheSystemConforms) {
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Board board = random_board(seed);
    const GameResult result = board.solve({SystemPlayer::kRandom, Tester::kPreset, true});
    const std::optional<Id> shortest = board.shortest_win();
    ASSERT_EQ(result.tester_wins, shortest.has_value());
    if (!shortest) continue;
    ASSERT_TRUE(board.never_hopeless(result.strategy));
    ASSERT_NEAR(*result.chance_per_try, board.score(result.strategy, *shortest).probability, 1e-12);
  }
}

TEST(Horizon, GivesTheBestOddsOfAllStrategies) {
  int uncertain = 0;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    const Board board = random_board(seed);
    for (const Tester tester : kTesters) {
      SCOPED_TRACE(fmt::format("seed {}, tester {}", seed, static_cast<int>(tester)));
      GameRules rules{SystemPlayer::kRandom, tester, seed % 3 == 0, static_cast<Id>(1 + seed % 5)};
      const double best = board.best_odds(rules);
      const GameResult result = board.solve(rules);
      const Board::Score score = board.score(result.strategy, *rules.horizon);
      ASSERT_NEAR(result.probability, best, 1e-9);
      ASSERT_NEAR(score.probability, best, 1e-9);
      ASSERT_EQ(result.tester_wins, score.sure);
      ASSERT_TRUE(result.optimal);
      if (best > 0 && !score.sure) ++uncertain;

      rules.max_work = 0;
      const GameResult hurried = board.solve(rules);
      ASSERT_NEAR(board.score(hurried.strategy, *rules.horizon).probability, hurried.probability, 1e-9);
      ASSERT_GE(hurried.upper_bound, best - 1e-9);
      ASSERT_TRUE(!hurried.optimal || hurried.probability > best - 1e-9);
    }
  }
  EXPECT_GT(uncertain, 100);
}

TEST(ObservableGames, AreSolvedOnThousandsOfStates) {
  const Board board = slippery_lock(5000);
  EXPECT_FALSE(board.solve({SystemPlayer::kAdversarial, Tester::kAdaptive}).tester_wins);
  const GameResult result = board.solve({SystemPlayer::kRandom, Tester::kAdaptive});
  EXPECT_TRUE(result.tester_wins);
  EXPECT_EQ(result.strategy.nodes.size(), 5001U);
  // At least 100 heads in 199 tosses.
  EXPECT_NEAR(slippery_lock(100).solve({.horizon = 200}).probability, 0.5, 1e-9);
}

TEST(PresetGame, IsLostQuicklyWhereTheAdaptiveOneIs) {
  // The system may stall at every step, so the sets of positions of a preset tester are far too many.
  Model specification = named(random_mealy({.states = 500, .inputs = 4}, 1), 4);
  Model system = specification;
  system.edges.back().output = 3;
  for (Model* model : {&specification, &system}) {
    for (Id edge = 0; edge < 500 * 4; ++edge) model->edges.push_back({edge / 4, edge / 4, edge % 4, 2});
  }
  const GameResult result = solve_game(specification, system, {SystemPlayer::kAdversarial, Tester::kPreset},
                                       Budget(Budget::kForever, 1 << 24));
  EXPECT_TRUE(result.violation);
  EXPECT_FALSE(result.tester_wins);
}

TEST(Games, StopAtTheLimitOfMemory) {
  const Board board = slippery_lock(5000);
  EXPECT_THROW((void)solve_game(board.specification(), board.system(), {}, Budget(Budget::kForever, 1 << 16)),
               OutOfBudget);
}

TEST(Play, WinsOnTheSuspectAndNeverOnTheSpecification) {
  int played = 0;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Board board = random_board(seed);
    const Model& specification = board.specification();
    const GameResult game = board.solve({SystemPlayer::kRandom, kTesters[seed / 4 % 2], seed % 3 == 0});
    if (!game.tester_wins) continue;
    ++played;
    const Play won = play_game(game, *model_box(board.system(), specification.inputs, seed), 100'000);
    ASSERT_EQ(won.end, Play::End::kWon);
    ASSERT_FALSE(can_answer(specification, won.run.inputs, won.run.outputs));
    ASSERT_TRUE(game.rules.reset || won.tests == 1);
    ASSERT_NE(play_game(game, *model_box(specification, specification.inputs, seed), 200).end,
              Play::End::kWon);
  }
  EXPECT_GT(played, 100);
}

}  // namespace
}  // namespace misstep
