#include "misstep/cover/chart_cover.hpp"

#include <algorithm>
#include <deque>
#include <numeric>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

#include "misstep/cover/chart_goals.hpp"
#include "misstep/cover/flat_cover.hpp"
#include "misstep/statechart/lay_out.hpp"
#include "misstep/statechart/novelty.hpp"

namespace misstep::cover {
namespace {

/// Planning on so many steps takes about a second.
constexpr std::size_t kMostStepsPlannedWhole = 30'000;
/// What one search may spend on configurations that show nothing new: from the start, and within a walk.
constexpr std::size_t kEffortOfLastResort = 200'000;
constexpr std::size_t kEffortOfDetour = 5'000;

/// The steps of a chart and the goals that they meet, found as they are asked for.
class StepGraph {
 public:
  struct Step {
    State from = kNone;
    State to = kNone;
    Input input = kNone;
    Id paint = kNone;
    Id output = kNone;
    Id arrow = kNone;  ///< the first that it takes
  };

  StepGraph(const Model& model, const ChartGoals& goals, Criterion criterion)
      : interpreter(*model.statechart, criterion == Criterion::kConditions ? Interpreter::Guards::kNoted
                                                                           : Interpreter::Guards::kEvaluated),
        palette(goals.size()),
        goals_(goals),
        ends_anywhere_(std::ranges::none_of(model.nodes, &Model::Node::accepting)) {
    ChartStep start = interpreter.start();
    start_paint = palette.add(goals.met_by(start));
    number(std::move(start.to));
  }

  [[nodiscard]] Id size() const { return static_cast<Id>(states_.size()); }
  [[nodiscard]] const ChartState& state(State number) const { return *states_[number]; }

  /// The steps that leave `from`, as a range of `steps`.
  std::pair<Id, Id> leaving(State from) {
    if (ranges_[from].first != kNone) return ranges_[from];
    const auto first = static_cast<Id>(steps.size());
    for (const Input input : interpreter.offered(state(from))) {
      for (ChartStep& step : interpreter.step(state(from), input)) {
        overflowed = overflowed || step.kind == ChartStep::Kind::kOverflow;
        if (step.kind != ChartStep::Kind::kTaken || step.redundant) continue;
        const Id paint = palette.add(goals_.met_by(step));
        steps.push_back({from, number(std::move(step.to)), input, paint, outputs.add(step.output),
                         step.arrows.empty() ? kNone : step.arrows.front()});
      }
    }
    return ranges_[from] = {first, static_cast<Id>(steps.size())};
  }

  /// A test also ends where no arrow leads on.
  bool can_end(State number) {
    if (ends_anywhere_ || interpreter.is_complete(state(number))) return true;
    const auto [first, last] = leaving(number);
    return first == last;
  }

  Interpreter interpreter;
  Palette palette;
  Id start_paint = kNone;
  Names outputs;
  std::vector<Step> steps;
  bool overflowed = false;

 private:
  State number(ChartState state) {
    const auto [entry, is_new] = numbers_.try_emplace(std::move(state), size());
    if (is_new) {
      states_.push_back(&entry->first);
      ranges_.emplace_back(kNone, kNone);
    }
    return entry->second;
  }

  const ChartGoals& goals_;
  bool ends_anywhere_;
  std::unordered_map<ChartState, State, ChartState::Hash> numbers_;
  std::vector<const ChartState*> states_;
  std::vector<std::pair<Id, Id>> ranges_;  // by state
};

/// Picks the steps of walks that together meet as many goals as it can find.
class GoalWalker {
 public:
  GoalWalker(StepGraph& graph, const CoverOptions& options, const Budget& budget)
      : graph_(graph),
        options_(options),
        budget_(budget),
        novelty_(graph.interpreter.chart()),
        met_(graph.palette.colours()) {
    meet(graph.start_paint);
  }

  std::vector<Id> steps() {
    while (left_ > 0 && walk()) {
    }
    return {picked_.begin(), picked_.end()};
  }

 private:
  void meet(Id paint) {
    for (const Id goal : graph_.palette.of(paint)) met_[goal] = true;
    left_ = static_cast<std::size_t>(std::ranges::count(met_, false));
  }

  /// Returns false if it met no new goal.
  bool walk() {
    const auto gains = [&](const StepGraph::Step& step) {
      return std::ranges::any_of(graph_.palette.of(step.paint), [&](Id goal) { return !met_[goal]; });
    };
    std::vector<std::pair<State, std::size_t>> stops;  // with the inputs that are left
    for (std::pair<State, std::size_t> now{0, options_.max_length.value_or(kNone)}; left_ > 0;) {
      const std::vector<Id> path =
          search(now.first, now.second, stops.empty() ? kEffortOfLastResort : kEffortOfDetour, gains);
      if (path.empty()) break;
      for (const Id step : path) meet(graph_.steps[step].paint);
      now = stops.emplace_back(graph_.steps[path.back()].to, now.second - path.size());
    }
    // The walk may have gone too far to end; then its last goals are given up.
    const auto ends = [&](const StepGraph::Step& step) { return graph_.can_end(step.to); };
    for (auto stop = stops.rbegin(); stop != stops.rend(); ++stop) {
      if (graph_.can_end(stop->first) || !search(stop->first, stop->second, kEffortOfDetour, ends).empty())
        break;
    }
    return !stops.empty();
  }

  /// Picks a path whose last step is `wanted`, and returns it. Empty if none is found.
  template <class Wanted>
  std::vector<Id> search(State from, std::size_t longest, std::size_t effort, const Wanted& wanted) {
    struct Visit {
      Id step = kNone;
      std::size_t length = 0;
    };
    std::unordered_map<State, Visit> visits{{from, {}}};
    novelty_.clear();
    static_cast<void>(novelty_.add(graph_.state(from)));
    std::deque<State> novel{from};
    std::deque<State> others;
    // A counter without a bound is new for ever, so even new configurations have a limit.
    for (std::size_t spent = 0; spent < (novel.empty() ? effort : 10 * effort) && !budget_.spent();) {
      std::deque<State>& queue = novel.empty() ? others : novel;
      if (queue.empty() || graph_.size() > options_.max_configurations) break;
      const State state = queue.front();
      queue.pop_front();
      const std::size_t length = visits[state].length + 1;
      if (length > longest) continue;
      for (auto [id, last] = graph_.leaving(state); id < last;
           ++id, spent += effort_of_step(graph_.state(state))) {
        const StepGraph::Step step = graph_.steps[id];
        if (wanted(step)) {
          std::vector<Id> path;
          for (Id back = id; back != kNone; back = visits[graph_.steps[back].from].step) path.push_back(back);
          picked_.insert(path.begin(), path.end());
          return {path.rbegin(), path.rend()};
        }
        if (visits.emplace(step.to, Visit{id, length}).second)
          (novelty_.add(graph_.state(step.to)) ? novel : others).push_back(step.to);
      }
    }
    return {};
  }

  StepGraph& graph_;
  const CoverOptions& options_;
  const Budget& budget_;
  Novelty novelty_;
  std::vector<bool> met_;  // by goal
  std::size_t left_ = 0;
  std::set<Id> picked_;
};

/// All the steps, if they are few.
std::optional<std::vector<Id>> all_steps(StepGraph& graph, const CoverOptions& options,
                                         const Budget& budget) {
  std::size_t effort = 0;
  for (State state = 0; state < graph.size(); ++state) {
    budget.check();
    const auto [first, last] = graph.leaving(state);
    effort += (last - first) * effort_of_step(graph.state(state));
    if (effort > kEffortOfLastResort || graph.steps.size() > kMostStepsPlannedWhole ||
        graph.size() > options.max_configurations || graph.overflowed)
      return std::nullopt;
  }
  std::vector<Id> steps(graph.steps.size());
  std::iota(steps.begin(), steps.end(), 0);
  return steps;
}

/// Fills `model` with `steps` and their states, and returns its graph.
Graph graph_of_steps(StepGraph& graph, const std::vector<Id>& steps, Model& model) {
  const Statechart& chart = graph.interpreter.chart();
  std::unordered_map<State, State> numbers;
  Skeleton skeleton;
  const auto number = [&](State state) {
    const auto [entry, is_new] = numbers.emplace(state, model.states.size());
    if (is_new) {
      add_configuration(model, graph.interpreter.spell(graph.state(state)), graph.state(state),
                        graph.interpreter);
      skeleton.states.push_back(entry->second);
      skeleton.accepting.push_back(graph.can_end(state));
    }
    return entry->second;
  };
  number(0);
  Painting painting;
  for (const Id id : steps) {
    const StepGraph::Step step = graph.steps[id];
    const ChartStep taken{.output = graph.outputs[step.output],
                          .arrows = step.arrow == kNone ? std::vector<Id>{} : std::vector{step.arrow}};
    const State from = number(step.from);
    const State to = number(step.to);
    skeleton.moves.push_back({from, to, static_cast<Id>(model.edges.size())});
    model.edges.push_back(edge_of_step(model, chart, from, step.input, taken, to));
    painting.moves.push_back(step.paint);
  }
  painting.palette = graph.palette;
  Graph result = graph_of(model, skeleton, std::move(painting));
  std::ranges::find(result.arcs, result.start, &Arc::from)->paint = graph.start_paint;
  return result;
}

}  // namespace

bool is_covered_by_arrows(const Model& model) {
  if (!model.statechart) return false;
  const Statechart& chart = *model.statechart;
  const bool laid_out =
      chart.javascript || !model.cut_off.empty() || (chart.variables.size() > 0 && model.variables.empty());
  return laid_out || !is_sequential(chart) ||
         std::ranges::any_of(chart.arrows,
                             [](const Statechart::Arrow& arrow) { return arrow.copy_of != kNone; });
}

Cover cover_chart(const Model& model, const CoverOptions& options, const Budget& budget) {
  const ChartGoals goals(*model.statechart, options.criterion);
  StepGraph graph(model, goals, options.criterion);
  const std::optional<std::vector<Id>> whole = all_steps(graph, options, budget);
  const std::vector<Id> steps =
      whole ? *whole : GoalWalker(graph, options, budget.at_most(budget.seconds_left() / 2)).steps();

  Model visited = empty_model_of(*model.statechart);
  const Wishes wishes = wishes_of(options);
  GoalGraph painted = coverable_part(graph_of_steps(graph, steps, visited), 1, wishes.max_length);
  Solution solution = solve(painted, wishes, budget);
  solution.model = std::move(visited);
  solution.configurations = graph.size();
  if (!whole) admit_partial_search(solution);
  return result_of(
      std::move(solution), [&](Id goal, Gap::Reason reason) { return goals.gap(goal, reason); }, options);
}

}  // namespace misstep::cover
