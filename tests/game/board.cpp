#include "game/board.hpp"

#include <algorithm>
#include <numeric>

namespace misstep {
namespace {

/// All that `successors` leads to from `start`, or more than `most` of it.
template <class Node, class Successors>
std::set<Node> closure(const Node& start, const Successors& successors, std::size_t most = kNone) {
  std::set<Node> seen{start};
  for (std::vector<Node> open{start}; !open.empty() && seen.size() <= most;) {
    const Node node = std::move(open.back());
    open.pop_back();
    successors(node, [&](const Node& next) {
      if (seen.insert(next).second) open.push_back(next);
    });
  }
  return seen;
}

template <class Items, class Test>
bool every(const Items& items, const Test& test) {
  return std::all_of(items.begin(), items.end(), test);
}

template <class Items, class Test>
bool some(const Items& items, const Test& test) {
  return std::any_of(items.begin(), items.end(), test);
}

/// A set of positions, and the one that play is really in.
using Guess = std::pair<Board::Positions, Board::Position>;

bool is_won(const Guess& guess) { return guess.second.second.empty(); }

}  // namespace

Word Board::inputs() const {
  Word all(specification_.inputs.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

std::vector<Board::Move> Board::moves(const Position& from, Input input) const {
  if (input == Strategy::kReset) return {{kNone, start()}};
  if (from.first == kNone || !all_define(specification_, from.second, input))
    return {{kNone, {kNone, {kNone}}}};
  std::vector<Move> all;
  for (const Model::Edge& edge : system_.edges) {
    if (edge.from != from.first || edge.input != input) continue;
    all.push_back({edge.output, {edge.to, states_after(specification_, from.second, input, edge.output)}});
  }
  if (all.empty()) all.push_back({kNone, {}});
  return all;
}

std::map<Output, Board::Positions> Board::seen_after(const Positions& from, Input input,
                                                     Tester tester) const {
  std::map<Output, Positions> seen;
  for (const Position& position : from) {
    for (const Move& move : moves(position, input)) {
      if (!move.wins()) seen[tester == Tester::kAdaptive ? move.output : kNone].insert(move.to);
    }
  }
  return seen;
}

std::optional<Id> Board::shortest_win() const {
  Positions reached{start()};
  Positions before;
  for (Id steps = 1; reached != before; ++steps) {
    before = reached;
    for (const Position& position : before) {
      for (const Input input : inputs()) {
        for (const Move& move : moves(position, input)) {
          if (move.wins()) return steps;
          reached.insert(move.to);
        }
      }
    }
  }
  return std::nullopt;
}

std::optional<std::set<Board::Positions>> Board::beliefs(Tester tester, std::size_t most) const {
  const auto successors = [&](const Positions& from, const auto& add) {
    for (const Input input : inputs()) {
      for (const auto& [output, next] : seen_after(from, input, tester)) add(next);
    }
  };
  std::set<Positions> all = closure(Positions{start()}, successors, most);
  return all.size() > most ? std::nullopt : std::optional(std::move(all));
}

std::optional<Id> Board::sure_steps(Tester tester, const std::set<Positions>& all) const {
  std::set<Positions> won;
  for (Id steps = 1;; ++steps) {
    const std::set<Positions> before = won;
    const auto was_won = [&](const auto& seen) { return before.contains(seen.second); };
    for (const Positions& belief : all) {
      for (const Input input : inputs()) {
        if (every(seen_after(belief, input, tester), was_won)) won.insert(belief);
      }
    }
    if (won.contains({start()})) return steps;
    if (won == before) return std::nullopt;
  }
}

bool Board::preset_wins_by_chance(const std::set<Positions>& all) const {
  const auto successors = [&](const Guess& guess, const auto& add) {
    for (const Input input : inputs()) {
      const Positions next = seen_after(guess.first, input, Tester::kPreset)[kNone];
      if (is_won(guess)) {
        add({next, {}});
      } else {
        for (const Move& move : moves(guess.second, input)) add({next, move.to});
      }
    }
  };
  return some(all, [&](const Positions& belief) {
    return every(belief, [&](const Position& position) {
      return some(closure(Guess{belief, position}, successors), [&](const Guess& end) {
        return is_won(end) && std::includes(belief.begin(), belief.end(), end.first.begin(), end.first.end());
      });
    });
  });
}

bool Board::adaptive_wins_by_chance(std::set<Positions> alive) const {
  const auto successors = [&](const Guess& guess, const auto& add) {
    if (is_won(guess)) return;
    for (const Input input : inputs()) {
      std::map<Output, Positions> seen = seen_after(guess.first, input, Tester::kAdaptive);
      if (!every(seen, [&](const auto& next) { return alive.contains(next.second); })) continue;
      for (const Move& move : moves(guess.second, input)) add({seen[move.output], move.to});
    }
  };
  const auto hopeless = [&](const Positions& belief) {
    return some(belief, [&](const Position& position) {
      return !some(closure(Guess{belief, position}, successors), is_won);
    });
  };
  while (std::erase_if(alive, hopeless) > 0) {
  }
  return alive.contains({start()});
}

double Board::best_odds(const GameRules& rules) const {
  return odds_from({{start(), 1}}, *rules.horizon, rules);
}

double Board::odds_from(const Masses& masses, Id steps, const GameRules& rules) const {
  if (steps == 0) return 0;
  Word choices = inputs();
  if (rules.reset) choices.push_back(Strategy::kReset);
  double best = 0;
  for (const Input input : choices) {
    double won = 0;
    std::map<Output, Masses> seen;
    for (const auto& [position, mass] : masses) {
      const std::vector<Move> all = moves(position, input);
      for (const Move& move : all) {
        const Output output = rules.tester == Tester::kAdaptive ? move.output : kNone;
        (move.wins() ? won : seen[output][move.to]) += mass / static_cast<double>(all.size());
      }
    }
    for (const auto& [output, next] : seen) won += odds_from(next, steps - 1, rules);
    best = std::max(best, won);
  }
  return best;
}

Board::Score Board::score(const Strategy& strategy, Id steps) const {
  Score score;
  std::map<std::pair<Id, Position>, double> plays{{{strategy.nodes.empty() ? kNone : 0, start()}, 1}};
  for (; steps > 0; --steps) {
    for (const auto& [play, mass] : std::exchange(plays, {})) {
      if (play.first == kNone) {
        plays[play] += mass;
        continue;
      }
      const Strategy::Node& node = strategy.nodes[play.first];
      const std::vector<Move> all = moves(play.second, node.input);
      for (const Move& move : all) {
        (move.wins() ? score.probability : plays[{node.after(move.output), move.to}]) +=
            mass / static_cast<double>(all.size());
      }
    }
  }
  score.sure = plays.empty();
  return score;
}

bool Board::never_hopeless(const Strategy& strategy) const {
  using Play = std::pair<Id, Position>;
  const auto over = [](const Play& play) { return play.second.second.empty(); };
  const auto successors = [&](const Play& play, const auto& add) {
    if (over(play) || play.first >= strategy.nodes.size()) return;
    const Strategy::Node& node = strategy.nodes[play.first];
    for (const Move& move : moves(play.second, node.input)) add({node.after(move.output), move.to});
  };
  return every(closure(Play{0, start()}, successors),
               [&](const Play& play) { return some(closure(play, successors), over); });
}

Board random_board(std::uint64_t seed) {
  Random random(seed);
  const bool partial = seed % 4 == 0;
  Model specification =
      random_choices({.states = 2 + random.below(2), .defined = partial ? 0.85 : 1}, 4, random);
  return {std::move(specification),
          random_choices({.states = 2 + random.below(2), .defined = partial ? 0.95 : 1}, 2, random)};
}

}  // namespace misstep
