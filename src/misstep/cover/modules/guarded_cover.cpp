#include "misstep/cover/modules/guarded_cover.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "misstep/cover/flat_cover.hpp"
#include "misstep/cover/modules/pass_graphs.hpp"
#include "misstep/cover/planning/dijkstra.hpp"
#include "misstep/cover/planning/postman.hpp"

namespace misstep::cover {
namespace {

// Distances are cut off here, far beyond any test, so that their sums cannot overflow.
constexpr Price kFarAway = Price{1} << 34;
constexpr Price kRepeatWeight = 4;
constexpr std::size_t kReweighingWork = 20'000'000;

// Finds runs for the goals, and unfolds the contexts on their way.
class ContextFinder {
 public:
  ContextFinder(const Hierarchy& hierarchy, PassGraphs& passes, std::optional<Amount> max_length)
      : hierarchy_(hierarchy),
        passes_(passes),
        max_length_(max_length),
        wanted_(passes.palette.colours()),
        unfolding_(hierarchy) {
    for (Id module = 0; module < hierarchy.size(); ++module) {
      const Graph& graph = passes.modules[module].graph;
      bearings_.push_back({Dijkstra(graph, Direction::kForward, Metric::kCost),
                           Dijkstra(graph, Direction::kBackward, Metric::kCost),
                           Outgoing(hierarchy[module])});
    }
  }

  /// Sets the fate that each goal has if the graphs are whole. Nothing, if none can be covered.
  std::optional<FlatModel> explore(std::vector<Fate>& fates, const Budget& budget) && {
    std::vector<Target> targets = choose_targets(fates);
    if (targets.empty()) return std::nullopt;
    std::stable_sort(targets.begin(), targets.end(),
                     [](const Target& a, const Target& b) { return a.distance > b.distance; });
    for (const Target& target : targets) {
      if (!wanted_[target.colour]) continue;
      budget.check();
      if (work_ < kReweighingWork) measure();
      check_steps(inputs_through(target.site));
      std::vector<Site> calls{target.site};
      while (calls.back().module != hierarchy_.top()) calls.push_back(caller_of(calls.back()));
      at_ = unfolding_.model().initial;
      pass_through(calls, kNone);
    }
    return std::move(unfolding_).take();
  }

 private:
  struct Bearings {
    Dijkstra from_entry;
    Dijkstra to_end;  // of the whole run
    Outgoing outgoing;
    std::vector<Site> callers;  // by exit: the stay that is nearest, if a run can end after it
    std::vector<Id> live;       // the arcs that lie on a run
  };
  struct Target {
    Site site;
    Id colour = kNone;
    Price distance = 0;
  };

  Arc& arc_at(Site site) { return passes_.modules[site.module].graph.arcs[site.arc]; }

  Price distance_through(Site site) {
    const Bearings& own = bearings_[site.module];
    const Arc& arc = arc_at(site);
    return own.from_entry.distance(arc.from) + arc.cost + own.to_end.distance(arc.to);
  }

  Amount inputs_through(Site site) {
    if (max_length_) return distance_through(site);
    const Bearings& own = bearings_[site.module];
    const Arc& arc = arc_at(site);
    return own.from_entry.tie_break(arc.from) + arc.length + own.to_end.tie_break(arc.to);
  }

  // An arc's `cost` is what counts first, and its `length` breaks ties. Inputs come first if they are
  // limited.
  void weigh(Id module, Id index) {
    Arc& arc = arc_at({module, index});
    const std::span<const Id> colours = passes_.palette.of(arc.paint);
    const bool gains =
        std::any_of(colours.begin(), colours.end(), [this](Id colour) { return wanted_[colour]; });
    arc.cost = gains ? 1 : kRepeatWeight;
    arc.length = arc.edge != kNone && hierarchy_[module].edges[arc.edge].input != kNone ? 1 : 0;
    if (max_length_) std::swap(arc.cost, arc.length);
    const Site exit = passes_.modules[module].stays[index].exit;
    if (exit.module == kNone) return;
    const Dijkstra& inside = bearings_[exit.module].from_entry;
    arc.cost = std::min(kFarAway, arc.cost + inside.distance(arc_at(exit).from));
    arc.length = std::min(kFarAway, arc.length + inside.tie_break(arc_at(exit).from));
  }

  // Gives an exit the distance of the rest of the run, if that is least by this stay.
  void offer_caller(Site stay) {
    const Site exit = passes_.modules[stay.module].stays[stay.arc].exit;
    if (exit.module == kNone) return;
    const Bearings& own = bearings_[stay.module];
    const Id from = arc_at(stay).from;
    const Id to = arc_at(stay).to;
    const std::pair around(std::min(kFarAway, own.from_entry.distance(from) + own.to_end.distance(to)),
                           std::min(kFarAway, own.from_entry.tie_break(from) + own.to_end.tie_break(to)));
    Site& caller = bearings_[exit.module].callers[exit.arc];
    Arc& link = arc_at(exit);
    if (caller.module != kNone && std::pair(link.cost, link.length) <= around) return;
    caller = stay;
    std::tie(link.cost, link.length) = around;
  }

  // Passes are measured from the innermost module outwards, and what lies around them from the top inwards.
  void measure() {
    for (Id module = 0; module < hierarchy_.size(); ++module) {
      const Id arcs = passes_.modules[module].graph.size();
      for (Id arc = 0; arc < arcs; ++arc) weigh(module, arc);
      bearings_[module].from_entry.run_all();
      bearings_[module].callers.assign(arcs, {});
      bearings_[module].live.clear();
      work_ += arcs;
    }
    for (Id module = hierarchy_.size(); module-- > 0;) {
      const Graph& graph = passes_.modules[module].graph;
      Bearings& own = bearings_[module];
      own.to_end.run(graph.end, [&](Id arc) {
        if (graph.arcs[arc].to == graph.end && module != hierarchy_.top() && own.callers[arc].module == kNone)
          return Dijkstra::Verdict::kSkip;
        own.live.push_back(arc);
        return Dijkstra::Verdict::kCross;
      });
      for (const Id arc : own.live) offer_caller({module, arc});
    }
  }

  // For each goal, the nearest arc that meets it in the strongest way.
  std::vector<Target> choose_targets(std::vector<Fate>& fates) {
    measure();
    std::vector<Target> nearest(fates.size());
    for (Id module = 0; module < hierarchy_.size(); ++module) {
      for (const Id arc : bearings_[module].live) {
        const Price distance = distance_through({module, arc});
        for (const Id colour : passes_.palette.of(arc_at({module, arc}).paint)) {
          fates[colour / kWays] = Gap::Reason::kTooLong;
          Target& target = nearest[colour / kWays];
          if (distance <= max_length_.value_or(distance) &&
              std::pair(colour, distance) < std::pair(target.colour, target.distance)) {
            target = {{module, arc}, colour, distance};
          }
        }
      }
    }
    std::erase_if(nearest, [](const Target& target) { return target.colour == kNone; });
    for (const Target& target : nearest) {
      fates[target.colour / kWays].reset();
      wanted_[target.colour] = true;
    }
    return nearest;
  }

  Site caller_of(Site site) {
    const Bearings& own = bearings_[site.module];
    return own.callers[own.to_end.path(arc_at(site).to).back()];
  }

  // Follows the pass through the last of `calls`, inside which come the others.
  void pass_through(std::span<const Site> calls, Id parent) {
    const Site site = calls.back();
    const Bearings& own = bearings_[site.module];
    follow(site.module, own.from_entry.path(arc_at(site).from), parent);
    take(site, parent, calls.first(calls.size() - 1));
    follow(site.module, own.to_end.path(arc_at(site).to), parent);
  }

  void follow(Id module, const Path& path, Id parent) {
    for (const Id arc : path) take({module, arc}, parent, {});
  }

  // Recurses as deep as modules are nested, which the reader limits.
  void take(Site site, Id parent, std::span<const Site> calls) {
    check_steps(++steps_);
    const Arc& arc = arc_at(site);
    for (const Id colour : passes_.palette.of(arc.paint)) wanted_[colour] = false;
    if (arc.edge != kNone) {
      const Id edge = unfolding_.edge(parent, arc.edge, at_);
      at_ = unfolding_.model().edges[edge].to;
    }
    const auto [state, exit] = passes_.modules[site.module].stays[site.arc];
    if (state == kNone) return;
    if (!calls.empty()) {
      pass_through(calls, unfolding_.place(parent, state));
    } else if (exit.module != kNone) {
      follow(exit.module, bearings_[exit.module].from_entry.path(arc_at(exit).from),
             unfolding_.place(parent, state));
    }
    // The edges that this run does not take have conditions too, and may let others be joined.
    for (const Id edge : bearings_[site.module].outgoing.of(state)) unfolding_.edge(parent, edge, at_);
  }

  const Hierarchy& hierarchy_;
  PassGraphs& passes_;
  std::optional<Amount> max_length_;
  std::vector<bool> wanted_;  // by colour
  std::vector<Bearings> bearings_;
  Unfolding unfolding_;
  State at_ = kNone;
  std::size_t work_ = 0;
  Amount steps_ = 0;
};

}  // namespace

Solution cover_guarded_modules(const Hierarchy& hierarchy, const Goals& goals, const CoverOptions& options,
                               const Budget& budget) {
  PassGraphs passes =
      pass_graphs(hierarchy, goals, options.max_configurations, budget.at_most(budget.seconds_left() / 8));
  std::vector<Fate> fates;
  for (const bool reached : passes.reached)
    fates.emplace_back(reached ? Gap::Reason::kDeadEnd : Gap::Reason::kUnreachable);

  Solution solution{.fates = fates};
  if (auto part = ContextFinder(hierarchy, passes, options.max_length).explore(fates, budget)) {
    solution = cover_flat(part->model, part->origins, goals, options, budget);
    solution.model = std::move(part->model);
  } else {
    solution.model = Unfolding(hierarchy).take().model;
  }
  for (Id goal = 0; goal < goals.size(); ++goal) {
    if (!solution.fates[goal]) continue;
    // A run can meet a superstate's condition without leaving it, which the graphs do not show.
    const bool proved = passes.whole && fates[goal] && !goals.is_condition_of_superstate(goal);
    solution.fates[goal] = proved ? fates[goal] : Gap::Reason::kNotReached;
  }
  solution.configurations = passes.configurations;
  solution.bound = {std::min<Amount>(solution.size.tests, 1), 0};
  return solution;
}

}  // namespace misstep::cover
