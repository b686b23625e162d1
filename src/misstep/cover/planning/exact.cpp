#include "misstep/cover/planning/exact.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <queue>
#include <unordered_map>

#include "misstep/base/random.hpp"

namespace misstep::cover {
namespace {

constexpr Id kMostColours = 64;
constexpr std::size_t kMostVisits = 400'000;
constexpr std::size_t kMostMoves = 10 * kMostVisits;

struct Position {
  std::uint64_t left = 0;  // the colours still to show
  Id node = kNone;
  Id length = 0;  // of the current test, if lengths are limited

  bool operator==(const Position&) const = default;
};

struct PositionHash {
  std::size_t operator()(const Position& at) const noexcept {
    return mix(mix(at.left) + (std::uint64_t{at.node} << 32 | at.length));
  }
};

class Finder {
 public:
  Finder(const Graph& graph, Size known, Amount fewest, const Wishes& wishes)
      : graph_(graph), wishes_(wishes), known_(known), fewest_(fewest), queue_(Later{wishes.objective}) {
    std::vector<Id> bit_of(graph.palette.colours(), kNone);
    for (Id arc = 0; arc < graph.size(); ++arc) {
      std::uint64_t& mask = masks_.emplace_back();
      for (const Id colour : graph.colours(arc)) {
        if (bit_of[colour] == kNone) {
          bit_of[colour] = static_cast<Id>(shares_.size());
          shares_.push_back(std::numeric_limits<Price>::max());
        }
        mask |= std::uint64_t{1} << bit_of[colour];
        Price& share = shares_[bit_of[colour]];
        share = std::min(share, graph.arcs[arc].cost / std::ssize(graph.colours(arc)));
      }
      all_ |= mask;
    }
  }

  /// Empty if nothing beats what is known.
  std::optional<std::vector<Path>> find(const Budget& budget) {
    const Adjacency leaving(graph_, Direction::kForward);
    offer({{all_, graph_.start}, {1, 0}});
    for (std::size_t moves = 0; !queue_.empty(); ++moves) {
      if (visits_.size() * wishes_.haste > kMostVisits || moves > kMostMoves || budget.spent())
        return std::nullopt;
      const Id index = queue_.top().visit;
      queue_.pop();
      const auto [at, spent, before, by] = visits_[index];
      if (best_.at(at) != index) continue;
      if (at.node == graph_.end) {
        if (at.left == 0) return tests_up_to(index);
        offer({{at.left, graph_.start}, {spent.tests + 1, spent.cost}, index});
      }
      for (const Id next : leaving.of(at.node)) {
        ++moves;
        const Arc& arc = graph_.arcs[next];
        const Amount length = wishes_.max_length ? at.length + arc.length : 0;
        if (length > wishes_.max_length.value_or(0)) continue;
        offer({{at.left & ~masks_[next], arc.to, static_cast<Id>(length)},
               {spent.tests, spent.cost + arc.cost},
               index,
               next});
      }
    }
    return std::vector<Path>();
  }

 private:
  struct Visit {
    Position at;
    Size spent;
    Id before = kNone;
    Id by = kNone;  // the arc, or `kNone` for a reset
  };
  struct Waiting {
    Size hope;
    Id visit = kNone;
  };
  // Ties go to the newest, which is the nearest to a whole cover.
  struct Later {
    Objective objective;

    bool operator()(const Waiting& a, const Waiting& b) const {
      return objective.better(b.hope, a.hope) || (!objective.better(a.hope, b.hope) && a.visit < b.visit);
    }
  };

  void offer(const Visit& visit) {
    Size hope{std::max(visit.spent.tests, fewest_), visit.spent.cost};
    for (std::uint64_t left = visit.at.left; left != 0; left &= left - 1) {
      hope.cost += shares_[static_cast<std::size_t>(std::countr_zero(left))];
    }
    if (!wishes_.objective.better(hope, known_)) return;
    const auto [best, fresh] = best_.try_emplace(visit.at);
    if (!fresh && !wishes_.objective.better(visit.spent, visits_[best->second].spent)) return;
    best->second = static_cast<Id>(visits_.size());
    visits_.push_back(visit);
    queue_.push({hope, best->second});
  }

  [[nodiscard]] std::vector<Path> tests_up_to(Id last) const {
    std::vector<Id> moves;
    for (Id index = last; index != kNone; index = visits_[index].before) moves.push_back(visits_[index].by);
    std::vector<Path> tests;
    for (auto move = moves.rbegin(); move != moves.rend(); ++move) {
      if (*move == kNone) {
        tests.emplace_back();
      } else {
        tests.back().push_back(*move);
      }
    }
    return tests;
  }

  const Graph& graph_;
  const Wishes& wishes_;
  Size known_;
  Amount fewest_;
  std::vector<std::uint64_t> masks_;  // by arc
  std::vector<Price> shares_;         // by bit: the least that showing its colour costs
  std::uint64_t all_ = 0;
  std::vector<Visit> visits_;
  std::unordered_map<Position, Id, PositionHash> best_;
  std::priority_queue<Waiting, std::vector<Waiting>, Later> queue_;
};

}  // namespace

std::optional<std::vector<Path>> best_tests(const Graph& graph, const std::vector<Path>& known, Amount fewest,
                                            const Wishes& wishes, const Budget& budget) {
  if (tally_of(graph).shown() > kMostColours) return std::nullopt;
  auto found = Finder(graph, size_of(graph, known), fewest, wishes).find(budget);
  if (found && found->empty()) return known;
  return found;
}

}  // namespace misstep::cover
