#include "misstep/cover/planning/short_tests.hpp"

#include <algorithm>
#include <deque>
#include <numeric>
#include <utility>

#include "misstep/cover/planning/dijkstra.hpp"
#include "misstep/cover/planning/postman.hpp"

namespace misstep::cover {
namespace {

using Verdict = Dijkstra::Verdict;

constexpr std::size_t kLookWork = 30'000'000;  // shared among the colours
constexpr std::size_t kShortestLook = 200;
constexpr std::size_t kRemakeWork = 5'000'000;
constexpr int kMostRemakes = 3000;
constexpr Id kBoundArcs = 2'000'000;
constexpr Id kMostBoundRounds = 12;

// `graph` with each arc priced at what taking it adds to the shortest way to the end, or back to the start.
Graph detours(Graph graph, const Dijkstra& remaining, Direction direction) {
  for (Arc& arc : graph.arcs) {
    const Amount rise = remaining.distance(arc.to) - remaining.distance(arc.from);
    arc.cost = arc.length + (direction == Direction::kForward ? rise : -rise);
  }
  return graph;
}

// The search for new colours at one end of a growing test.
class Scout {
 public:
  struct Find {
    Amount detour = 0;
    Path arcs;
  };

  Scout(const Graph& graph, const Dijkstra& remaining, Direction direction)
      : forward_(direction == Direction::kForward),
        graph_(detours(graph, remaining, direction)),
        search_(graph_, direction, Metric::kCost),
        look_(std::max(kShortestLook, kLookWork / graph.palette.colours())) {}

  std::optional<Find> look(Id node, Amount slack, const Tally& shown) {
    const std::size_t give_up = search_.work() + look_;
    const auto near = forward_ ? &Arc::from : &Arc::to;
    const auto detour = [&](Id arc) {
      return search_.distance(graph_.arcs[arc].*near) + graph_.arcs[arc].cost;
    };
    const Id found = search_.run(node, [&](Id arc) {
      if (search_.work() > give_up) return Verdict::kStop;
      if (detour(arc) > slack) return Verdict::kSkip;
      return shown.gains(arc) ? Verdict::kStop : Verdict::kCross;
    });
    if (found == kNone || search_.work() > give_up) return std::nullopt;
    Path arcs = search_.path(graph_.arcs[found].*near);
    arcs.insert(forward_ ? arcs.end() : arcs.begin(), found);
    return Find{detour(found), std::move(arcs)};
  }

  void shuffle(Random& random) { search_.shuffle(random); }
  [[nodiscard]] std::size_t work() const { return search_.work(); }

 private:
  bool forward_;
  Graph graph_;
  Dijkstra search_;
  std::size_t look_;
};

class Packer {
 public:
  Packer(const Graph& graph, const Wishes& wishes, Random& random)
      : graph_(graph),
        wishes_(wishes),
        random_(random),
        shortest_(graph),
        ahead_(graph, shortest_.to_end(), Direction::kForward),
        behind_(graph, shortest_.from_start(), Direction::kBackward),
        shown_(graph),
        nearest_(graph.palette.colours(), kNone) {
    ahead_.shuffle(random);
    behind_.shuffle(random);
    for (Id arc = 0; arc < graph.size(); ++arc) {
      for (const Id colour : graph.colours(arc)) {
        Id& best = nearest_[colour];
        if (best == kNone || shortest_.length_through(arc) < shortest_.length_through(best)) best = arc;
      }
    }
  }

  std::vector<Path> pack(std::vector<Path> tests, const Budget& budget) {
    std::erase_if(tests, [this](const Path& test) { return length_of(graph_, test) > *wishes_.max_length; });
    for (const Path& test : tests) shown_.add(test);
    std::vector<Id> colours(nearest_.size());
    std::iota(colours.begin(), colours.end(), Id{0});
    for (Path& test : make_tests(std::move(colours), budget)) tests.push_back(std::move(test));
    drop_needless(tests);
    const std::size_t stop = work() + kRemakeWork;
    for (int round = 0; round < kMostRemakes && work() < stop && !budget.spent(); ++round) remake_some(tests);
    drop_needless(tests);
    return tests;
  }

 private:
  [[nodiscard]] std::size_t work() const { return ahead_.work() + behind_.work() + steps_; }

  Path make_test(Id seed) {
    std::deque<Id> middle{seed};
    shown_.add(seed);
    Amount slack = *wishes_.max_length - shortest_.length_through(seed);
    bool open_ahead = true;
    bool open_behind = true;
    while (true) {
      const Id front = graph_.arcs[middle.front()].from;
      const Id back = graph_.arcs[middle.back()].to;
      const auto later = open_ahead ? ahead_.look(back, slack, shown_) : std::nullopt;
      const bool free = later && later->detour == 0;
      const auto earlier = open_behind && !free ? behind_.look(front, slack, shown_) : std::nullopt;
      open_ahead = later.has_value();
      open_behind = open_behind && (free || earlier);
      if (!later && !earlier) return complete(middle);
      const bool forward = later && (!earlier || later->detour <= earlier->detour);
      const Scout::Find& find = forward ? *later : *earlier;
      middle.insert(forward ? middle.end() : middle.begin(), find.arcs.begin(), find.arcs.end());
      shown_.add(find.arcs);
      slack -= find.detour;
    }
  }

  Path complete(const std::deque<Id>& middle) {
    Path test = shortest_.from_start().path(graph_.arcs[middle.front()].from);
    const Path ending = shortest_.to_end().path(graph_.arcs[middle.back()].to);
    shown_.add(test);
    shown_.add(ending);
    test.insert(test.end(), middle.begin(), middle.end());
    append(test, ending);
    steps_ += test.size();
    return test;
  }

  // For those of `colours` that are not shown.
  std::vector<Path> make_tests(std::vector<Id> colours, const Budget& budget) {
    std::erase_if(colours,
                  [this](Id colour) { return nearest_[colour] == kNone || shown_.count(colour) > 0; });
    random_.shuffle(colours);
    std::stable_sort(colours.begin(), colours.end(), [this](Id a, Id b) {
      return shortest_.length_through(nearest_[a]) > shortest_.length_through(nearest_[b]);
    });
    std::vector<Path> tests;
    for (const Id colour : colours) {
      budget.check();
      check_steps(static_cast<Amount>(steps_));
      if (shown_.count(colour) == 0) tests.push_back(make_test(nearest_[colour]));
    }
    return tests;
  }

  void remake_some(std::vector<Path>& tests) {
    std::vector<Path> old;
    std::vector<Id> colours;
    for (Id wanted = 2 + random_.below(4); wanted > 0 && !tests.empty(); --wanted) {
      std::swap(tests[random_.below(tests.size())], tests.back());
      shown_.remove(old.emplace_back(std::move(tests.back())));
      tests.pop_back();
      for (const Id arc : old.back()) {
        colours.insert(colours.end(), graph_.colours(arc).begin(), graph_.colours(arc).end());
      }
    }
    std::vector<Path> made = make_tests(std::move(colours), Budget());
    if (wishes_.objective.better(size_of(graph_, old), size_of(graph_, made))) {
      for (const Path& test : made) shown_.remove(test);
      for (const Path& test : old) shown_.add(test);
      made = std::move(old);
    }
    for (Path& test : made) tests.push_back(std::move(test));
  }

  void drop_needless(std::vector<Path>& tests) {
    std::erase_if(tests, [this](const Path& test) {
      const Id before = shown_.shown();
      shown_.remove(test);
      if (shown_.shown() == before) return true;
      shown_.add(test);
      return false;
    });
  }

  const Graph& graph_;
  const Wishes& wishes_;
  Random& random_;
  ShortestPaths shortest_;
  Scout ahead_;
  Scout behind_;
  Tally shown_;
  std::vector<Id> nearest_;  // by colour: its arc on the shortest test
  std::size_t steps_ = 0;
};

}  // namespace

Graph within_length(Graph graph, Amount max_length) {
  std::vector<bool> keep;
  const ShortestPaths shortest(graph);
  for (Id arc = 0; arc < graph.size(); ++arc) keep.push_back(shortest.length_through(arc) <= max_length);
  return restricted(std::move(graph), keep);
}

std::vector<Path> short_tests(const Graph& graph, std::vector<Path> tests, const Wishes& wishes,
                              Random& random, const Budget& budget) {
  return Packer(graph, wishes, random).pack(std::move(tests), budget);
}

Amount fewest_short_tests(Graph graph, Amount fewest, Amount max_length, const Budget& budget) {
  for (Arc& arc : graph.arcs) arc.cost = arc.length;
  const std::vector<Amount> least = sole_carriers(graph);
  for (Id round = std::min(kMostBoundRounds, kBoundArcs / graph.size()); round > 0; --round) {
    const Amount inputs = circulate(graph, least, fewest, {.reset_cost = 0}, budget).size.cost;
    if (inputs <= fewest * max_length) break;
    fewest = (inputs + max_length - 1) / max_length;
  }
  return fewest;
}

}  // namespace misstep::cover
