#include "misstep/cover/modules/pass_graphs.hpp"

#include <array>
#include <deque>
#include <utility>

#include "misstep/spec/variables.hpp"

namespace misstep::cover {
namespace {

constexpr std::size_t kArcsPerConfiguration = 4;

class Tabulation {
 public:
  Tabulation(const Hierarchy& hierarchy, const Goals& goals)
      : hierarchy_(hierarchy),
        goals_(goals),
        result_{std::vector<PassGraph>(hierarchy.size()), Palette(kWays * goals.size()),
                std::vector<bool>(goals.size())} {
    for (const Hierarchy::Module& module : hierarchy.modules) {
      Model& model = models_.emplace_back(module.model);
      model.variables = hierarchy.variables;
      steppers_.emplace_back(model);
    }
  }

  PassGraphs build(Id most, const Budget& budget) && {
    const Variables& variables = steppers_.back().variables();
    ControlTable valuations(variables);
    visit_of(hierarchy_.top(), valuations.add(0, variables.initial));
    Id next = 0;
    for (; next < points_.size() && result_.configurations <= most && arcs_ <= kArcsPerConfiguration * most &&
           valuations.bytes() < budget.memory() / 4 && !budget.spent();
         ++next) {
      const Point point{points_[next][0], points_[next][1], points_[next][2], Side{points_[next][3]}};
      if (point.side == Side::kBefore) stay(point, valuations);
      if (point.side == Side::kAfter) move_on(point, valuations);
      if (point.side == Side::kOutside) leave(point, valuations);
    }
    result_.whole = next == points_.size();
    return std::move(result_);
  }

 private:
  enum class Side : Id { kBefore, kAfter, kOutside };  // a stay in the state, or the whole module
  struct Point {
    Id visit = kNone;
    State state = kNone;
    Id values = kNone;
    Side side = Side::kBefore;
  };
  // A module, entered with certain values.
  struct Visit {
    Id module = kNone;
    std::vector<Point> callers;
    std::vector<std::pair<Site, Id>> exits;  // with their values
  };

  [[nodiscard]] Id module_of(Point point) const { return visits_[point.visit].module; }
  Graph& graph_at(Point point) { return result_.modules[module_of(point)].graph; }

  Id node_of(Point point) {
    const Id index =
        points_.add(std::array{point.visit, point.state, point.values, static_cast<Id>(point.side)});
    if (index == nodes_.size()) {
      nodes_.push_back(graph_at(point).nodes++);
      if (point.side == Side::kBefore) ++result_.configurations;
    }
    return nodes_[index];
  }

  Site add_arc(Id module, const Arc& arc, PassGraph::Stay stay = {}) {
    PassGraph& passes = result_.modules[module];
    passes.graph.arcs.push_back(arc);
    passes.stays.push_back(stay);
    for (const Id colour : result_.palette.of(arc.paint)) result_.reached[colour / kWays] = true;
    ++arcs_;
    return {module, passes.graph.size() - 1};
  }

  Id visit_of(Id module, Id values) {
    const Id visit = entries_.add(std::array{module, values});
    if (visit == visits_.size()) {
      visits_.push_back({module});
      const Point first{visit, hierarchy_[module].initial, values};
      add_arc(module, {graph_at(first).start, node_of(first)});
    }
    return visit;
  }

  void stay(Point point, const ControlTable& valuations) {
    const Id module = module_of(point);
    if (goals_.criterion() == Criterion::kStates) result_.reached[goals_.of(module, point.state)] = true;
    const Id inner = hierarchy_.modules[module].inner[point.state];
    if (inner == kNone) return add_stay(point, {}, point.values, valuations);
    Visit& callee = visits_[visit_of(inner, point.values)];
    callee.callers.push_back(point);
    for (const auto& [exit, values] : callee.exits) add_stay(point, exit, values, valuations);
  }

  void leave(Point point, const ControlTable& valuations) {
    const Site exit = add_arc(module_of(point), {node_of(point), graph_at(point).end});
    Visit& visit = visits_[point.visit];
    visit.exits.emplace_back(exit, point.values);
    for (const Point caller : visit.callers) add_stay(caller, exit, point.values, valuations);
  }

  void add_stay(Point point, Site exit, Id after, const ControlTable& valuations) {
    const Id module = module_of(point);
    std::vector<Id> colours;
    if (goals_.criterion() == Criterion::kStates) colours.push_back(kWays * goals_.of(module, point.state));
    if (goals_.criterion() == Criterion::kConditions) {
      const Values values = valuations.values(after);
      for (const Id edge : steppers_[module].outgoing().of(point.state))
        goals_.add_conditions(goals_.of(module, edge), values, kAtSource, colours);
    }
    add_arc(module,
            {node_of(point), node_of({point.visit, point.state, after, Side::kAfter}), kNone,
             result_.palette.add(std::move(colours))},
            {point.state, exit});
  }

  Id paint_of(Id module, Id index, const Values& before) {
    if (goals_.criterion() == Criterion::kStates) return kNone;
    std::vector<Id> colours{kWays * goals_.of(module, index) + kTaken};
    if (goals_.criterion() == Criterion::kConditions) {
      const Model::Edge& edge = models_[module].edges[index];
      for (const Id rival : steppers_[module].outgoing().of(edge.from, edge.input))
        goals_.add_conditions(goals_.of(module, rival), before, rival == index ? kTaken : kInputGiven,
                              colours);
    }
    return result_.palette.add(std::move(colours));
  }

  void move_on(Point point, ControlTable& valuations) {
    const Id module = module_of(point);
    const Stepper& stepper = steppers_[module];
    const Id from = node_of(point);
    if (stepper.accepting(point.state))
      add_arc(module, {from, node_of({point.visit, kNone, point.values, Side::kOutside})});
    const Values before = valuations.values(point.values);
    Values after;
    for (const Id edge : stepper.outgoing().of(point.state)) {
      if (!stepper.step_values(edge, before, after)) continue;
      const Point to{point.visit, stepper.model().edges[edge].to, valuations.add(0, after)};
      add_arc(module, {from, node_of(to), edge, paint_of(module, edge, before)});
    }
  }

  const Hierarchy& hierarchy_;
  const Goals& goals_;
  PassGraphs result_;
  std::deque<Model> models_;  // with the variables of all
  std::vector<Stepper> steppers_;
  WordTable entries_;  // by visit: a module and values
  std::vector<Visit> visits_;
  WordTable points_;
  std::vector<Id> nodes_;  // by point
  std::size_t arcs_ = 0;
};

}  // namespace

PassGraphs pass_graphs(const Hierarchy& hierarchy, const Goals& goals, Id most, const Budget& budget) {
  return Tabulation(hierarchy, goals).build(most, budget);
}

}  // namespace misstep::cover
