#include "misstep/discover/local_search.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "misstep/discover/alergia.hpp"

namespace misstep::discovery {
namespace {

using Counts = CountedAcceptor::Counts;

/// The targets that are tried for a group, out of those that best predict its next events.
constexpr std::size_t kTargetsTried = 3;
/// How many nats worse in that a target may be, since later events and the arrows saved can make up for it.
constexpr double kSlack = 10;
constexpr int kMostRounds = 20;
constexpr std::uint64_t kWorkForNode = 60;
constexpr std::uint64_t kWorkAnyway = 5'000'000;

/// The nats for `next` as events of `state`, which holds them `already` or would get them.
double length_in(const CountedAcceptor& acceptor, State state, const Counts& next, bool already) {
  const DirichletCode& code = acceptor.code();
  double length = 0;
  std::uint64_t total = 0;
  for (const auto& [symbol, count] : next) {
    const std::uint64_t others = acceptor.count(state * acceptor.symbols() + symbol) - (already ? count : 0);
    length += code.of_count(others + count) - code.of_count(others);
    total += count;
  }
  const std::uint64_t others = acceptor.total(state) - (already ? total : 0);
  return length + code.of_total(others + total) - code.of_total(others);
}

bool move_group(CountedAcceptor& acceptor, std::vector<Id> group, State target, double price) {
  std::erase_if(group, [&](Id arrow) { return acceptor.target(arrow) != target; });
  if (group.empty()) return false;
  const Counts next = acceptor.following(group);
  std::uint64_t cases = 0;
  for (const auto& [symbol, count] : next) cases += count;
  const bool empties = cases == acceptor.total(target);
  const double now = length_in(acceptor, target, next, true) + (empties ? price : 0);
  const State fresh = empties ? kNone : acceptor.empty_state();

  std::vector<std::pair<double, State>> targets;
  for (State state = 0; state < acceptor.state_count(); ++state) {
    if (state == target || (acceptor.total(state) == 0 && state != fresh)) continue;
    const double length = length_in(acceptor, state, next, false) + (state == fresh ? price : 0);
    if (length > now + (state == fresh ? 0 : kSlack)) continue;
    targets.emplace_back(length + acceptor.entry_length(state, group.front() % acceptor.symbols()), state);
  }
  std::ranges::sort(targets);
  targets.resize(std::min(targets.size(), kTargetsTried));
  return std::ranges::any_of(
      targets, [&](const auto& tried) { return acceptor.redirect(group, tried.second, price); });
}

/// Each with its target: the large groups first.
std::vector<std::pair<State, std::vector<Id>>> groups_of(const CountedAcceptor& acceptor) {
  const Id symbols = acceptor.symbols();
  std::map<State, std::vector<Id>> by_target;
  std::map<std::pair<State, Id>, std::vector<Id>> by_event;
  for (Id arrow = 0; arrow < acceptor.state_count() * symbols; ++arrow) {
    if (acceptor.count(arrow) == 0 || arrow % symbols + 1 == symbols) continue;
    by_target[acceptor.target(arrow)].push_back(arrow);
    by_event[{acceptor.target(arrow), arrow % symbols}].push_back(arrow);
  }
  std::vector<std::pair<State, std::vector<Id>>> groups(by_target.begin(), by_target.end());
  for (const auto& [key, group] : by_event) {
    if (group.size() < by_target[key.first].size()) groups.emplace_back(key.first, group);
  }
  for (const auto& [key, group] : by_event) {
    for (std::size_t at = 0; group.size() > 1 && at < group.size(); ++at)
      groups.emplace_back(key.first, std::vector{group[at]});
  }
  return groups;
}

}  // namespace

bool improve(CountedAcceptor& acceptor, double price, const Budget& budget) {
  const std::uint64_t last_work = acceptor.work() + kWorkForNode * acceptor.tree().size() + kWorkAnyway;
  std::size_t moves = 0;
  for (int round = 0; round < kMostRounds; ++round) {
    const std::size_t before = moves;
    for (auto& [target, group] : groups_of(acceptor)) {
      budget.check();
      if (acceptor.work() > last_work) return moves > 0;
      moves += move_group(acceptor, std::move(group), target, price) ? 1 : 0;
    }
    if (moves == before) break;
  }
  return moves > 0;
}

CountedAcceptor shortest_code(const PrefixTree& tree, Id symbols, const Budget& budget) {
  CountedAcceptor merged(tree, alergia(tree, symbols, budget));
  improve(merged, 0, budget);
  CountedAcceptor split(tree, directly_follows(symbols));
  improve(split, 0, budget);
  return split.length() < merged.length() ? std::move(split) : std::move(merged);
}

}  // namespace misstep::discovery
