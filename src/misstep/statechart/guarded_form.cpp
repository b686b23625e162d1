#include "misstep/statechart/guarded_form.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/statechart/lay_out.hpp"
#include "misstep/statechart/script_words.hpp"

namespace misstep {
namespace {

constexpr std::size_t kLongestGuard = 10'000;
/// On average, beyond the arrows of the chart.
constexpr std::size_t kMostEdgesOfAState = 20;

std::string in_parentheses(const std::string& text) {
  return script_words(text).size() > 1 ? "(" + text + ")" : text;
}

std::string negation_of(const std::string& guard) {
  return guard.starts_with('!') && script_words(guard).size() == 2 ? guard.substr(1)
                                                                   : "!" + in_parentheses(guard);
}

/// What a way through a step needs of the values before it, and what it does to them.
struct GuardedPath {
  std::vector<std::string> guards;
  std::vector<const Statechart::Action*> assignments;

  /// Returns false if `guard` plainly cannot hold here.
  bool assume(std::string guard) {
    for (auto action = assignments.rbegin(); action != assignments.rend(); ++action) {
      guard = with_names_changed(guard, [&](std::string_view name) {
        return name == (*action)->name ? in_parentheses((*action)->text) : std::string(name);
      });
      if (guard.size() > kLongestGuard) throw InputError({}, "too long");
    }
    const auto is_variable = [](const ScriptWord& word) {
      return word.kind == ScriptWord::Kind::kName && lower(word.text) != "true" &&
             lower(word.text) != "false";
    };
    if (std::ranges::none_of(script_words(guard), is_variable)) return parse_guard(guard, {}, {}).holds({});
    for (const std::string& known : guards) {
      if (known == guard) return true;
      if (known == negation_of(guard) || negation_of(known) == guard) return false;
    }
    guards.push_back(std::move(guard));
    return true;
  }

  bool follow(const ChartStep& step) {
    return std::ranges::all_of(step.notes, [&](const ChartStep::Note& note) {
      if (note.guard != nullptr) return assume(note.held ? *note.guard : negation_of(*note.guard));
      assignments.push_back(note.assignment);
      return true;
    });
  }

  void write(Model::Edge& edge, Names& texts) {
    for (std::string& guard : guards) {
      if (guards.size() > 1 && guard.find_first_of("|?") != std::string::npos) guard = in_parentheses(guard);
    }
    if (!guards.empty()) edge.guard = texts.add(join(guards, " && "));
    std::vector<std::string> update;
    for (const Statechart::Action* action : assignments)
      update.push_back(action->name + " = " + action->text);
    if (!update.empty()) edge.update = texts.add(join(update, "; "));
  }
};

class GuardedFormBuilder {
 public:
  explicit GuardedFormBuilder(const Statechart& chart)
      : chart_(chart), interpreter_(chart, Interpreter::Guards::kOpen), model_(empty_model_of(chart)) {}

  std::optional<Model> build(Id max_states) {
    ChartState start = Interpreter(chart_).start().to;
    start.values.clear();
    number(std::move(start));
    if (!explore(max_states)) return std::nullopt;
    if (is_sequential(chart_)) {
      add_unreached_states();
      if (!explore(max_states)) return std::nullopt;
    }
    return in_order_of_the_file();
  }

 private:
  State number(ChartState state) {
    const auto [entry, is_new] = numbers_.try_emplace(std::move(state), static_cast<State>(numbers_.size()));
    if (is_new) states_.push_back(&entry->first);
    return entry->second;
  }

  bool explore(Id max_states) {
    for (; explored_ < states_.size(); ++explored_) {
      if (states_.size() > max_states ||
          edges_.size() > chart_.arrows.size() + kMostEdgesOfAState * max_states)
        return false;
      for (const Input input : interpreter_.offered(*states_[explored_])) {
        for (ChartStep& step : interpreter_.step(*states_[explored_], input)) {
          GuardedPath path;
          if (step.kind != ChartStep::Kind::kTaken || step.redundant || !path.follow(step)) continue;
          Model::Edge edge = edge_of_step(model_, chart_, explored_, input, step, number(std::move(step.to)));
          path.write(edge, model_.texts);
          edges_.emplace_back(step.arrows.empty() ? kNone : step.arrows.front(), edge);
        }
      }
    }
    return true;
  }

  // They are part of the drawing, and reports say that nothing reaches them.
  void add_unreached_states() {
    std::vector<bool> wanted(chart_.nodes.size(), true);
    for (const ChartState* state : states_) wanted[state->active.front()] = false;
    for (const Statechart::Node& node : chart_.nodes) {
      if (node.parent != kNone && !node.is_pseudo()) wanted[node.parent] = false;
    }
    for (const Statechart::Arrow& arrow : chart_.arrows) {
      if (arrow.event.empty() && arrow.guard.empty() && arrow.condition.empty()) wanted[arrow.from] = false;
    }
    for (Id id = 1; id < chart_.nodes.size(); ++id) {
      const Statechart::Node& node = chart_.nodes[id];
      const bool raises_done =
          node.kind == Statechart::Node::Kind::kFinal && node.parent != Statechart::kRoot;
      if (wanted[id] && !node.is_pseudo() && !raises_done) number({.active = {id}});
    }
  }

  Model in_order_of_the_file() {
    std::vector<State> sorted(states_.size());
    std::iota(sorted.begin(), sorted.end(), 0);
    std::ranges::stable_sort(sorted,
                             [&](State a, State b) { return states_[a]->active < states_[b]->active; });
    std::vector<State> place(states_.size());
    for (const State state : sorted)
      place[state] =
          add_configuration(model_, interpreter_.spell(*states_[state]), *states_[state], interpreter_);
    model_.initial = place[0];
    for (auto& [arrow, edge] : edges_) {
      edge.from = place[edge.from];
      edge.to = place[edge.to];
    }
    std::ranges::stable_sort(edges_, {},
                             [](const auto& entry) { return std::pair(entry.first, entry.second.from); });
    for (const auto& [arrow, edge] : edges_) model_.edges.push_back(edge);
    keep_an_end(model_, chart_);
    return std::move(model_);
  }

  const Statechart& chart_;
  Interpreter interpreter_;
  Model model_;
  std::unordered_map<ChartState, State, ChartState::Hash> numbers_;
  std::vector<const ChartState*> states_;
  std::vector<std::pair<Id, Model::Edge>> edges_;  // with the first arrow of each
  State explored_ = 0;
};

}  // namespace

std::optional<Model> guarded_form(const Statechart& chart, Id max_states) {
  try {
    return GuardedFormBuilder(chart).build(max_states);
  } catch (const InputError&) {
    return std::nullopt;  // the values may rule out what went wrong; if not, laying the chart out will say so
  }
}

}  // namespace misstep
