#include "misstep/game/best_odds.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <utility>
#include <vector>

#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

/// The relative error allowed for each step of the horizon.
constexpr double kTolerance = 1e-12;

/// By steps left and position: the probability of winning for a tester who knows the position.
class InformedOdds {
 public:
  InformedOdds(const Arena& arena, Id horizon, const Budget& budget)
      : rows_(1, std::vector<double>(arena.size())), delay_(arena.size()) {
    rows_[0][Arena::kWon] = 1;
    while (rows_.size() <= horizon) {
      require_memory(2 * rows_.size() * arena.size() * sizeof(double), budget,
                     "the odds of every position at every step");
      std::vector<double> row(arena.size());
      for (Id position = 0; position < arena.size(); ++position) {
        budget.check();
        for (Input input = 0; input < arena.input_count(); ++input) {
          const std::span<const Arena::Outcome> outcomes = arena.outcomes(position, input);
          double sum = 0;
          for (const Arena::Outcome& outcome : outcomes) sum += rows_.back()[outcome.to];
          row[position] = std::max(row[position], sum / static_cast<double>(outcomes.size()));
        }
      }
      if (row == rows_.back()) break;
      for (Id position = 0; position < arena.size(); ++position) {
        delay_[position] += static_cast<double>(rows_.size()) * (row[position] - rows_.back()[position]);
      }
      rows_.push_back(std::move(row));
    }
  }

  double operator()(Id steps, Id position) const {
    return rows_[std::min<std::size_t>(steps, rows_.size() - 1)][position];
  }
  /// The mean steps to a win, counting no win as 0.
  [[nodiscard]] double delay(Id position) const { return delay_[position]; }

 private:
  std::vector<std::vector<double>> rows_;
  std::vector<double> delay_;
};

/// Positions with their probabilities.
using Distribution = std::map<Id, double>;

/// A node of the search as a word: the steps left, and then each position with two numbers for its share of
/// `total`. Dropping the last bits of the shares lets equal distributions meet despite rounding.
Word encode(Id steps, const Distribution& distribution, double total) {
  constexpr std::uint64_t kDropped = 0x3f;
  Word word{steps};
  for (const auto& [position, mass] : distribution) {
    const std::uint64_t bits = (std::bit_cast<std::uint64_t>(mass / total) + kDropped / 2) & ~kDropped;
    word.insert(word.end(), {position, static_cast<Id>(bits >> 32), static_cast<Id>(bits)});
  }
  return word;
}

Distribution decode(WordView word) {
  Distribution distribution;
  for (std::size_t at = 1; at < word.size(); at += 3) {
    distribution[word[at]] = std::bit_cast<double>(std::uint64_t{word[at + 1]} << 32 | word[at + 2]);
  }
  return distribution;
}

class OddsSearch {
 public:
  OddsSearch(const Arena& arena, Tester tester, Id horizon, const Budget& budget)
      : arena_(arena), tester_(tester), informed_(arena, horizon, budget), budget_(budget) {
    node_for(horizon, {{Arena::kStart, 1.0}}, 1);
  }

  /// Dives along the inputs with the best upper bounds. On the way back it turns to another branch as long as
  /// those bounds have held, which where they are exact is a plain depth-first search.
  Odds run(std::uint64_t max_work) {
    std::vector<Id> path{0};
    bool diving = true;
    bool stopped = false;
    while (!path.empty()) {
      const Id at = path.back();
      stopped = stopped || budget_.spent() || bytes() > budget_.memory() / 4 || (!diving && work_ > max_work);
      if (nodes_[at].first_try == kNone && !stopped) expand(at);
      const double before = nodes_[at].upper;
      const Id next = nodes_[at].first_try == kNone ? kNone : back_up(at);
      const bool disappointed = !diving && at != 0 && nodes_[at].upper < before * (1 - kTolerance);
      diving = next != kNone && !stopped && !disappointed;
      if (diving) {
        path.push_back(next);
      } else {
        path.pop_back();
      }
    }
    const Node& root = nodes_[0];
    return {strategy(), std::min(root.lower, 1.0), std::min(root.settled ? root.lower : root.upper, 1.0),
            root.settled};
  }

 private:
  struct Node {
    double lower = 0;
    double upper = 0;
    Id first_try = kNone;  // one for each input, once expanded
    Input best = kNone;    // the input that earns `lower`
    bool settled = false;
  };
  struct Try {
    double won = 0;    // at once
    double delay = 0;  // the mean that is left: breaks ties, so that a long horizon is not idled away
    Id first_branch = 0;
    Id branch_count = 0;
  };
  struct Branch {
    Output output;
    Id node;
    double probability;
  };

  [[nodiscard]] std::size_t bytes() const {
    return words_.bytes() + nodes_.size() * sizeof(Node) + tries_.size() * sizeof(Try) +
           branches_.size() * sizeof(Branch);
  }
  [[nodiscard]] std::span<const Branch> branches(const Try& attempt) const {
    return std::span(branches_).subspan(attempt.first_branch, attempt.branch_count);
  }

  Id node_for(Id steps, const Distribution& distribution, double total) {
    const Id node = words_.add(encode(steps, distribution, total));
    if (node < nodes_.size()) return node;
    nodes_.emplace_back();
    for (const auto& [position, mass] : distribution)
      nodes_.back().upper += mass / total * informed_(steps, position);
    return node;
  }

  void expand(Id node) {
    const Id steps_after = words_[node][0] - 1;
    const Distribution distribution = decode(words_[node]);
    if (distribution.size() > 1) work_ += distribution.size() * arena_.input_count();
    nodes_[node].first_try = tries_.size();
    for (Input input = 0; input < arena_.input_count(); ++input) add_try(distribution, input, steps_after);
  }

  /// Positions that cannot win in the steps left are left out.
  void add_try(const Distribution& distribution, Input input, Id steps_after) {
    Try attempt{.first_branch = static_cast<Id>(branches_.size())};
    std::map<Output, Distribution> by_output;
    for (const auto& [position, mass] : distribution) {
      const std::span<const Arena::Outcome> outcomes = arena_.outcomes(position, input);
      const double share = mass / static_cast<double>(outcomes.size());
      for (const Arena::Outcome& outcome : outcomes) {
        if (outcome.to == Arena::kWon) {
          attempt.won += share;
        } else if (share * informed_(steps_after, outcome.to) > 0) {
          by_output[tester_ == Tester::kAdaptive ? outcome.output : kNone][outcome.to] += share;
          attempt.delay += share * informed_.delay(outcome.to);
        }
      }
    }
    for (const auto& [output, after] : by_output) {
      double total = 0;
      for (const auto& [position, mass] : after) total += mass;
      branches_.push_back({output, node_for(steps_after, after, total), total});
      ++attempt.branch_count;
    }
    tries_.push_back(attempt);
  }

  [[nodiscard]] double value(const Try& attempt, double Node::* bound) const {
    double sum = attempt.won;
    for (const Branch& branch : branches(attempt)) sum += branch.probability * nodes_[branch.node].*bound;
    return sum;
  }

  /// Of the inputs with the highest `bound`, but for rounding, the one that wins soonest.
  [[nodiscard]] Input best_try(std::span<const Try> tries, double Node::* bound) const {
    double highest = 0;
    for (const Try& attempt : tries) highest = std::max(highest, value(attempt, bound));
    Input best = kNone;
    for (Input input = 0; input < tries.size(); ++input) {
      if (value(tries[input], bound) < highest * (1 - kTolerance / 2)) continue;
      if (best == kNone || tries[input].delay < tries[best].delay) best = input;
    }
    return best;
  }

  /// Tightens the bounds of an expanded node. Returns the child to look at next, or `kNone` if it is settled.
  Id back_up(Id at) {
    Node& node = nodes_[at];
    const std::span<const Try> tries = std::span(tries_).subspan(node.first_try, arena_.input_count());
    const Input hopeful = best_try(tries, &Node::upper);
    node.upper = value(tries[hopeful], &Node::upper);
    const Id next = least_known(tries[hopeful]);
    node.settled =
        next == kNone || value(tries[hopeful], &Node::lower) >= node.upper * (1 - words_[at][0] * kTolerance);
    const Input best = node.settled ? hopeful : best_try(tries, &Node::lower);
    node.lower = value(tries[best], &Node::lower);
    node.best = node.lower > 0 ? best : kNone;
    return node.settled ? kNone : next;
  }

  [[nodiscard]] Id least_known(const Try& attempt) const {
    Id widest = kNone;
    double widest_gap = 0;
    for (const Branch& branch : branches(attempt)) {
      const Node& child = nodes_[branch.node];
      const double gap = branch.probability * (child.upper - child.lower);
      if (!child.settled && (widest == kNone || gap > widest_gap))
        std::tie(widest, widest_gap) = std::pair(branch.node, gap);
    }
    return widest;
  }

  [[nodiscard]] Strategy strategy() const {
    Strategy strategy;
    WordTable order;
    if (nodes_[0].best != kNone) order.add(std::array{Id{0}});
    while (strategy.nodes.size() < order.size()) {
      const Id at = order[strategy.nodes.size()][0];
      const Input input = nodes_[at].best;
      Strategy::Node& made =
          strategy.nodes.emplace_back(Strategy::Node{.input = arena_.strategy_input(input)});
      for (const Branch& branch : branches(tries_[nodes_[at].first_try + input])) {
        if (nodes_[branch.node].best != kNone) made.lead(branch.output, order.add(std::array{branch.node}));
      }
      if (tester_ == Tester::kPreset) continue;
      Word positions;
      for (const auto& [position, mass] : decode(words_[at])) positions.push_back(position);
      made.winning = arena_.winning_outputs(positions, input);
    }
    return strategy;
  }

  const Arena& arena_;
  Tester tester_;
  InformedOdds informed_;
  const Budget& budget_;
  WordTable words_;  // by node
  std::vector<Node> nodes_;
  std::vector<Try> tries_;
  std::vector<Branch> branches_;
  std::uint64_t work_ = 0;
};

}  // namespace

Odds best_odds(const Arena& arena, Tester tester, Id horizon, std::uint64_t max_work, const Budget& budget) {
  if (arena.distance(Arena::kStart) > horizon) return {.optimal = true};
  return OddsSearch(arena, tester, horizon, budget).run(max_work);
}

}  // namespace misstep
