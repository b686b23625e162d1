#include "misstep/cover/planning/flow.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

namespace misstep::cover {
namespace {

constexpr Price kFar = std::numeric_limits<Price>::max();

// An arc as seen from one of its ends.
struct Half {
  Id other = kNone;
  Id arc : 31 = 0;
  Id leaves : 1 = 0;
};

// A large network fits no cache, and a search would spend its time waiting for memory. So it asks early for
// what the nodes further down its queue need: where their arcs are, then those, then what `touch` names.
template <class Item, class Touch>
[[gnu::always_inline]] inline void look_ahead(const std::vector<Id>& queue, std::size_t next,
                                              const std::vector<Id>& first, const std::vector<Item>& items,
                                              const Touch& touch) {
  constexpr std::size_t kStage = 4;
  constexpr Id kMostArcs = 16;
  if (next + 3 * kStage >= queue.size()) return;
  __builtin_prefetch(&first[queue[next + 3 * kStage]]);
  const Id later = queue[next + 2 * kStage];
  const Id end = std::min(first[later + 1], first[later] + kMostArcs);
  for (Id at = first[later]; at < end; at += 64 / sizeof(Item)) __builtin_prefetch(&items[at]);
  __builtin_prefetch(items.data() + end);
  const Id soon = queue[next + kStage];
  for (Id at = first[soon]; at < std::min(first[soon + 1], first[soon] + kMostArcs); ++at) touch(items[at]);
}

// Moves excess to deficits over arcs that are free both ways: along them without limit, and against them as
// far as they carry flow. Goldberg and Tarjan's method, first in first out, with global relabelling.
class PushRelabel {
 public:
  PushRelabel(std::vector<Amount>& flow, std::vector<Amount>& excess) : flow_(flow), excess_(excess) {}

  std::vector<Id> first;  // by node
  std::vector<Half> halves;

  void run() {
    for (label_all(); !active_.empty(); label_all()) {
      std::size_t work = 0;
      for (std::size_t next = 0; next < active_.size() && work < halves.size(); ++next) {
        look_ahead_in(active_, next);
        work += discharge(active_[next]);
      }
    }
  }

 private:
  [[gnu::always_inline]] void look_ahead_in(const std::vector<Id>& queue, std::size_t next) const {
    look_ahead(queue, next, first, halves, [this](Half half) {
      __builtin_prefetch(&labels_[half.other]);
      __builtin_prefetch(&flow_[half.arc]);
      __builtin_prefetch(&excess_[half.other]);
    });
  }

  void label_all() {
    labels_.assign(excess_.size(), kNone);
    current_ = first;
    active_.clear();
    order_.clear();
    for (Id node = 0; node < excess_.size(); ++node) {
      if (excess_[node] >= 0) continue;
      labels_[node] = 0;
      order_.push_back(node);
    }
    for (std::size_t next = 0; next < order_.size(); ++next) {
      look_ahead_in(order_, next);
      const Id node = order_[next];
      if (excess_[node] > 0) active_.push_back(node);
      for (Id at = first[node]; at < first[node + 1]; ++at) {
        const Half half = halves[at];
        if (labels_[half.other] != kNone || (half.leaves && flow_[half.arc] == 0)) continue;
        labels_[half.other] = labels_[node] + 1;
        order_.push_back(half.other);
      }
    }
    std::reverse(active_.begin(), active_.end());
  }

  std::size_t discharge(Id node) {
    std::size_t work = 0;
    while (excess_[node] > 0 && labels_[node] != kNone) {
      ++work;
      if (current_[node] == first[node + 1]) {
        relabel(node);
        continue;
      }
      const Half half = halves[current_[node]];
      if (labels_[half.other] != kNone && labels_[half.other] + 1 == labels_[node]) push(node, half);
      if (excess_[node] > 0) ++current_[node];
    }
    return work;
  }

  void push(Id node, Half half) {
    const Amount amount = half.leaves ? excess_[node] : std::min(excess_[node], flow_[half.arc]);
    flow_[half.arc] += half.leaves ? amount : -amount;
    excess_[node] -= amount;
    if (excess_[half.other] <= 0 && excess_[half.other] + amount > 0) active_.push_back(half.other);
    excess_[half.other] += amount;
  }

  void relabel(Id node) {
    Id lowest = kNone;
    for (Id at = first[node]; at < first[node + 1]; ++at) {
      const Half half = halves[at];
      if (labels_[half.other] < lowest && (half.leaves || flow_[half.arc] > 0)) lowest = labels_[half.other];
    }
    labels_[node] = lowest >= excess_.size() ? kNone : lowest + 1;
    current_[node] = first[node];
  }

  std::vector<Amount>& flow_;
  std::vector<Amount>& excess_;
  std::vector<Id> labels_;
  std::vector<Id> current_;
  std::vector<Id> active_;
  std::vector<Id> order_;
};

// Keeps potentials under which no arc has negative slack, and every arc with flow has none.
class Solver {
 public:
  Solver(std::span<const FlowArc> arcs, std::vector<Amount> excess)
      : first_(excess.size() + 1), flow_(arcs.size()), excess_(std::move(excess)), nodes_(excess_.size()) {
    for (const FlowArc& arc : arcs) {
      if (arc.from == arc.to) continue;
      ++first_[arc.from + 1];
      ++first_[arc.to + 1];
    }
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    links_.resize(first_.back());
    std::vector<Id> next = first_;
    for (Id index = 0; index < arcs.size(); ++index) {
      const FlowArc& arc = arcs[index];
      if (arc.from == arc.to) continue;
      links_[next[arc.from]++] = {{arc.to, index, 1}, arc.cost};
      links_[next[arc.to]++] = {{arc.from, index, 0}, arc.cost};
    }
  }

  std::vector<Amount> solve(const Budget& budget) {
    PushRelabel tight(flow_, excess_);
    while (const auto sources =
               std::count_if(excess_.begin(), excess_.end(), [](Amount left) { return left > 0; })) {
      budget.check();
      tighten(sources);
      collect_tight_arcs(tight);
      tight.run();
      reverse();
    }
    return std::move(flow_);
  }

 private:
  struct Link {
    Half half;
    Price cost = 0;
  };
  struct Node {
    Price potential = 0;
    Price distance = 0;
  };

  [[nodiscard]] Price slack(Id node, const Link& link) const {
    const Price rise = nodes_[link.half.other].potential - nodes_[node].potential;
    return link.cost + (link.half.leaves ? -rise : rise);
  }

  // Dijkstra's algorithm backwards from all deficits, until it has met the `sources` nodes with excess.
  void tighten(std::ptrdiff_t sources) {
    std::map<Price, std::vector<Id>> later;  // by distance
    std::vector<Id> level;
    for (Id node = 0; node < nodes_.size(); ++node) {
      nodes_[node].distance = excess_[node] < 0 ? 0 : kFar;
      if (excess_[node] < 0) level.push_back(node);
    }
    Price radius = 0;
    while (true) {
      for (std::size_t next = 0; next < level.size() && sources > 0; ++next) {
        look_ahead(level, next, first_, links_,
                   [this](const Link& link) { __builtin_prefetch(&nodes_[link.half.other]); });
        const Id node = level[next];
        if (excess_[node] > 0) --sources;
        for (Id at = first_[node]; at < first_[node + 1]; ++at) {
          const Link& link = links_[at];
          Price& known = nodes_[link.half.other].distance;
          if (known <= radius) continue;
          const Price step = slack(node, link);
          if (radius + step >= known || (link.half.leaves && (step > 0 || flow_[link.half.arc] == 0)))
            continue;
          known = radius + step;
          if (step == 0) {
            level.push_back(link.half.other);
          } else {
            later[known].push_back(link.half.other);
          }
        }
      }
      if (sources == 0) break;
      radius = later.begin()->first;
      level = std::move(later.extract(later.begin()).mapped());
      std::erase_if(level, [&](Id node) { return nodes_[node].distance != radius; });
    }
    const Price origin = nodes_[0].potential - std::min(nodes_[0].distance, radius);
    for (Node& node : nodes_) node.potential -= std::min(node.distance, radius) + origin;
  }

  void collect_tight_arcs(PushRelabel& tight) const {
    constexpr std::size_t kAhead = 32;
    tight.first.assign(1, 0);
    tight.halves.clear();
    for (Id node = 0; node < nodes_.size(); ++node) {
      for (Id at = first_[node]; at < first_[node + 1]; ++at) {
        if (at + kAhead < links_.size()) __builtin_prefetch(&nodes_[links_[at + kAhead].half.other]);
        if (slack(node, links_[at]) == 0) tight.halves.push_back(links_[at].half);
      }
      tight.first.push_back(static_cast<Id>(tight.halves.size()));
    }
  }

  // The same problem with every arc turned round has the same flows and slacks.
  void reverse() {
    for (Link& link : links_) link.half.leaves ^= 1U;
    for (Node& node : nodes_) node.potential = -node.potential;
    for (Amount& amount : excess_) amount = -amount;
  }

  std::vector<Id> first_;
  std::vector<Link> links_;
  std::vector<Amount> flow_;
  std::vector<Amount> excess_;
  std::vector<Node> nodes_;
};

}  // namespace

std::vector<Amount> min_cost_flow(std::span<const FlowArc> arcs, std::vector<Amount> excess,
                                  const Budget& budget) {
  return Solver(arcs, std::move(excess)).solve(budget);
}

}  // namespace misstep::cover
