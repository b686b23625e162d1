#include "misstep/formats/import/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/import/logic.hpp"
#include "misstep/spec/expression.hpp"

namespace misstep::import {
namespace {

using Arrow = Chart::Arrow;

/// The most arrows in one step.
constexpr int kMaxChain = 250;

/// A step in the making.
struct Path {
  std::string event;
  std::vector<Tokens> guards;  ///< over the values before the step
  Chart::Effect effect;
  std::vector<Id> passed;  ///< since a variable last changed
  std::size_t line = 0;
  int arrows = 0;
  Id end = kNone;
};

class Flattener {
 public:
  Flattener(const Chart& chart, Model model)
      : chart_(chart),
        model_(std::move(model)),
        leaving_(chart.nodes.size()),
        can_end_(chart.nodes.size()),
        state_of_(chart.nodes.size(), kNone) {
    for (const Arrow& arrow : chart.arrows) leaving_[arrow.from].push_back(&arrow);
    for (const Chart::Node& each : chart.nodes) {
      if (each.ends) can_end_[each.parent] = true;
    }
  }

  Model run() {
    if (node(Chart::kRoot).initial == kNone) throw InputError({model_.file}, "the chart has no states");
    for (Id id = 0; id < chart_.nodes.size(); ++id) {
      if (!can_rest_in(id)) continue;
      state_of_[id] = add_state(node(id).name, node(id).line);
      model_.nodes.back().accepting = can_end_[Chart::kRoot] && completes(id, Chart::kRoot);
    }
    start();
    for (Id id = 0; id < chart_.nodes.size(); ++id) {
      if (state_of_[id] != kNone) add_steps(id);
    }
    if (!has_outputs_) {
      model_.outputs = {};
      for (Model::Edge& edge : model_.edges) edge.output = kNone;
    }
    model_.kind = has_outputs_ ? Model::Kind::kMealy : Model::Kind::kAcceptor;
    if (!has_outputs_) make_epsilon_silent();
    attach(std::move(logic_), model_);
    return std::move(model_);
  }

 private:
  [[nodiscard]] const Chart::Node& node(Id id) const { return chart_.nodes[id]; }

  State add_state(std::string name, std::size_t line) {
    while (model_.states.find(name) != kNone) name += '\'';
    return model_.add_state(name, line);
  }

  /// The arrows that apply in the innermost state `leaf`, its own first.
  std::vector<const Arrow*> arrows_in(Id leaf, bool automatic) {
    std::vector<const Arrow*> arrows;
    for (Id holder = leaf; holder != kNone; holder = node(holder).parent) {
      for (const Arrow* arrow : leaving_[holder]) {
        spend(arrow->line);
        if (arrow->automatic != automatic || (arrow->only_in != kNone && arrow->only_in != leaf)) continue;
        if (automatic || !arrow->event.empty() || completes(leaf, holder)) arrows.push_back(arrow);
      }
    }
    return arrows;
  }

  [[nodiscard]] bool completes(Id leaf, Id ancestor) const {
    for (Id id = leaf; id != ancestor; id = node(id).parent) {
      if (can_end_[node(id).parent] && !node(id).ends) return false;
    }
    return true;
  }

  bool can_rest_in(Id id) {
    if (node(id).passing || node(id).initial != kNone) return false;
    const std::vector<const Arrow*> automatic = arrows_in(id, true);
    return std::none_of(automatic.begin(), automatic.end(),
                        [](const Arrow* arrow) { return arrow->guard.empty(); });
  }

  void start() {
    const std::size_t line = node(node(Chart::kRoot).initial).line;
    arrive(Chart::kRoot, {.effect = {.update = chart_.setup}, .line = line});
    if (finished_.size() == 1 && finished_[0].event.empty() && finished_[0].guards.empty()) {
      const Path path = std::exchange(finished_, {})[0];
      model_.initial = state_of_[path.end];
      logic_.setup = path.effect.update;
      if (path.effect.outputs.empty()) return;
      return add_note(model_, {model_.file, line},
                      "these actions come before the first input, so no test sees them: " +
                          list_some(path.effect.outputs));
    }
    finished_.clear();
    logic_.setup = chart_.setup;
    model_.initial = add_state("start", line);
    arrive(Chart::kRoot, {.line = line});
    add_edges(model_.initial, kNone);
  }

  void add_steps(Id leaf) {
    std::map<std::string_view, std::vector<const Arrow*>> rivals;
    for (const Arrow* arrow : arrows_in(leaf, false)) {
      Path path{.event = arrow->event, .line = arrow->line};
      bool possible = assume(path, arrow->guard);
      if (!arrow->event.empty()) {
        std::vector<const Arrow*>& earlier = rivals[arrow->event];
        for (const Arrow* rival : earlier) {
          spend(arrow->line);
          if (chart_.first_arrow_wins || rival->from != arrow->from)
            possible = possible && rule_out(path, rival->guard);
        }
        earlier.push_back(arrow);
      }
      if (possible) follow(leaf, *arrow, std::move(path));
      add_edges(state_of_[leaf], arrow->to);
    }
  }

  /// Adds `guard` to what the path needs. Returns false if it plainly cannot hold.
  bool assume(Path& path, const Tokens& guard) const {
    if (guard.empty()) return true;
    Tokens needed = before(path.effect.update, guard);
    if (std::none_of(needed.begin(), needed.end(), is_variable)) {
      return parse_guard(spell(needed), {}, {model_.file, path.line}).holds({});
    }
    for (const Tokens& known : path.guards) {
      if (known == needed) return true;
      if (known == negated(needed) || negated(known) == needed) return false;
    }
    path.guards.push_back(std::move(needed));
    return true;
  }

  bool rule_out(Path& path, const Tokens& guard) const {
    return !guard.empty() && assume(path, negated(guard));
  }

  void follow(Id at, const Arrow& arrow, Path path) {
    spend(arrow.line);
    if (++path.arrows > kMaxChain) {
      throw InputError({model_.file, arrow.line},
                       "cannot honour a loop of choices or transitions without an event");
    }
    const std::size_t statements = path.effect.update.size();
    if (arrow.to == kNone) {
      path.effect.append(arrow.effect);
    } else {
      Id kept = arrow.local && arrow.from != arrow.to ? arrow.from : node(arrow.from).parent;
      while (!chart_.is_within(node(arrow.to).parent, kept)) kept = node(kept).parent;
      for (Id id = at; id != kept; id = node(id).parent) path.effect.append(node(id).exit);
      path.effect.append(arrow.effect);
      enter(kept, arrow.to, path);
    }
    if (path.effect.update.size() > statements) path.passed.clear();
    arrive(arrow.to == kNone ? at : arrow.to, std::move(path));
  }

  void enter(Id outer, Id inner, Path& path) const {
    if (inner == outer) return;
    enter(outer, node(inner).parent, path);
    path.effect.append(node(inner).entry);
  }

  void arrive(Id at, Path path) {
    for (; node(at).initial != kNone; at = node(at).initial) path.effect.append(node(node(at).initial).entry);
    if (std::find(path.passed.begin(), path.passed.end(), at) != path.passed.end() && !path.guards.empty() &&
        chart_.first_arrow_wins) {
      return;  // its guards contradict each other, or else the step never ends
    }
    path.passed.push_back(at);
    if (node(at).passing) return choose(at, path);
    for (const Arrow* arrow : arrows_in(at, true)) {
      if (Path taken = path; assume(taken, arrow->guard)) follow(at, *arrow, std::move(taken));
      if (!rule_out(path, arrow->guard)) return;
    }
    path.end = at;
    finished_.push_back(std::move(path));
  }

  void choose(Id choice, const Path& path) {
    if (leaving_[choice].empty()) {
      throw InputError({model_.file, node(choice).line},
                       fmt::format("no arrow leaves the choice {}", excerpt(node(choice).name)));
    }
    for (const Arrow* arrow : leaving_[choice]) {
      Path taken = path;
      const std::string& words = arrow->event;
      if (!words.empty())
        taken.event += path.event.empty() ? words : words.starts_with('[') ? " " + words : " [" + words + "]";
      if (assume(taken, arrow->guard)) follow(choice, *arrow, std::move(taken));
    }
  }

  /// Turns the finished paths into edges. One without an event is named after `target`, or its end.
  void add_edges(State from, Id target) {
    for (Path& path : std::exchange(finished_, {})) {
      if (path.event.empty())
        path.event = "to_" + node(target == kNone || node(target).passing ? path.end : target).name;
      has_outputs_ = has_outputs_ || !path.effect.outputs.empty();
      model_.edges.push_back(
          {.from = from,
           .to = state_of_[path.end],
           .input = model_.inputs.add(path.event),
           .output = model_.outputs.add(path.effect.outputs.empty() ? std::string(kNoOutput)
                                                                    : join(path.effect.outputs, "; ")),
           .line = static_cast<std::uint32_t>(path.line)});
      logic_.edges.push_back(
          {conjunction(path.guards), std::move(path.effect.update), {model_.file, path.line}});
    }
  }

  void make_epsilon_silent() {
    const Names named = std::exchange(model_.inputs, {});
    for (Model::Edge& edge : model_.edges) {
      edge.input = named[edge.input] == "ε" ? kNone : model_.inputs.add(named[edge.input]);
    }
  }

  void spend(std::size_t line) {
    if (++steps_ <= kMaxFlatteningSteps) return;
    throw InputError({model_.file, line}, fmt::format("flattening the chart takes more than {} steps",
                                                      grouped(kMaxFlatteningSteps)));
  }

  const Chart& chart_;
  Model model_;
  Logic logic_;
  std::vector<std::vector<const Arrow*>> leaving_;  // by node
  std::vector<bool> can_end_;                       // by node: whether a child ends it
  std::vector<State> state_of_;                     // by node
  std::vector<Path> finished_;
  bool has_outputs_ = false;
  std::size_t steps_ = 0;
};

}  // namespace

void Chart::Effect::append(const Effect& later) {
  update.insert(update.end(), later.update.begin(), later.update.end());
  outputs.insert(outputs.end(), later.outputs.begin(), later.outputs.end());
}

Id Chart::add(Node node) {
  nodes.push_back(std::move(node));
  return static_cast<Id>(nodes.size() - 1);
}

bool Chart::is_within(Id node, Id ancestor) const {
  while (node != kNone && node != ancestor) node = nodes[node].parent;
  return node == ancestor;
}

Model flatten(const Chart& chart, Model model) { return Flattener(chart, std::move(model)).run(); }

}  // namespace misstep::import
