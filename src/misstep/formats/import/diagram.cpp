#include "misstep/formats/import/diagram.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/diagram/label_text.hpp"
#include "misstep/formats/import/chart_scripts.hpp"
#include "misstep/formats/import/diagram_labels.hpp"
#include "misstep/formats/import/diagram_variables.hpp"
#include "misstep/formats/import/forks.hpp"
#include "misstep/statechart/chart_model.hpp"
#include "misstep/statechart/counters.hpp"
#include "misstep/statechart/data_model.hpp"
#include "misstep/statechart/interpreter.hpp"

namespace misstep::import {
namespace {

class LabelReader {
 public:
  /// `outside` has variables that are not to be followed, though the diagram assigns them.
  LabelReader(const Diagram& diagram, const DiagramLabels& labels, const Variables& constants,
              const std::set<std::string>& outside, std::vector<std::string>& notes)
      : chart_(diagram.chart), labels_(labels), constants_(constants), notes_(notes) {
    for (const Label& label : labels.of_arrows) events_.insert(decode_entities(label.event));
    find_variables(diagram.variables, outside);
  }

  Statechart read() {
    for (const DiagramLabels::Activity& activity : labels_.activities) {
      Statechart::Node& node = chart_.nodes[activity.node];
      add_actions(activity.action, activity.line, activity.on_entry ? node.entry : node.exit);
    }
    std::map<std::pair<Id, std::string>, std::vector<Arrow*>> rivals;
    for (std::size_t i = 0; i < chart_.arrows.size(); ++i) {
      Arrow& arrow = chart_.arrows[i];
      interpret(labels_.of_arrows[i], arrow);
      rivals[{arrow.from, arrow.event}].push_back(&arrow);
    }
    for (const auto& [key, arrows] : rivals) name_fallbacks(arrows);
    for (const Arrow& arrow : chart_.arrows) {
      for (const Id target : arrow.to) {
        const Statechart::Node& node = chart_.nodes[target];
        if (node.kind < Kind::kChoice || rivals.contains({target, ""})) continue;
        throw InputError(chart_.where(node.line),
                         fmt::format("no arrow leaves the choice {}", excerpt(node.name)));
      }
    }
    for (const auto& [key, arrows] : rivals) {
      if (chart_.nodes[key.first].kind == Kind::kJoin && arrows.size() == 1)
        move_event_before_join(*arrows[0]);
    }
    chart_.declared ? check_expressions(chart_) : infer_variables(chart_);
    add_start_state();
    return std::move(chart_);
  }

 private:
  using Arrow = Statechart::Arrow;
  using Kind = Statechart::Node::Kind;

  void find_variables(const DiagramLine& declarations, const std::set<std::string>& outside) {
    std::vector<LabelPart> guards;
    std::vector<LabelPart> actions;
    const auto add_parts = [&](const std::string& action, std::size_t line) {
      for (std::string& part : split_action(action)) actions.push_back({std::move(part), line});
    };
    for (const DiagramLabels::Activity& activity : labels_.activities)
      add_parts(activity.action, activity.line);
    for (std::size_t i = 0; i < chart_.arrows.size(); ++i) {
      const Label& label = labels_.of_arrows[i];
      add_parts(label.action, chart_.arrows[i].line);
      for (const std::string& part : conjuncts(decode_entities(label.guard)))
        guards.push_back({keep_entities(part), chart_.arrows[i].line});
    }
    Variables& variables = chart_.variables =
        parse_variables(declarations.text, chart_.where(declarations.number));
    chart_.declared = variables.size() > 0;
    for (Id constant = 0; constant < constants_.size(); ++constant) {
      if (variables.names.add(constants_.names[constant]) < variables.types.size()) continue;
      variables.types.push_back(constants_.types[constant]);
      variables.initial.push_back(constants_.initial[constant]);
    }
    own_ = {variables.names.all().begin(), variables.names.all().end()};
    require_constants(guards, actions, own_, chart_.file);
    if (!chart_.declared) own_ = own_variables(guards, actions, own_, outside);
  }

  /// As an output, `if (late) n = 0` would leave n as it was. `log(n = 0)` only names an argument.
  void refuse_hidden_assignment(std::string_view output, std::size_t line) const {
    int depth = 0;
    for (std::size_t at = 1; at < output.size(); ++at) {
      const char before = output[at - 1];
      depth += int{before == '('} - int{before == ')'};
      if (depth > 0 || is_word(before) || before == '.' || !is_word(output[at])) continue;
      const std::string name = assigned_by(output.substr(at));
      if (!own_.contains(name)) continue;
      throw InputError(chart_.where(line),
                       fmt::format("cannot honour the assignment to {} in {}; make it an action of its own",
                                   name, excerpt(output)));
    }
  }

  /// The event of `raise(e)`, `raise e` or `^e`, if some arrow takes it.
  [[nodiscard]] std::optional<std::string> raised_by(std::string_view action) const {
    if (action.starts_with("raise(") && action.ends_with(')')) action.remove_suffix(1);
    for (const std::string_view start : {"raise(", "raise ", "^"}) {
      if (!action.starts_with(start)) continue;
      std::string event = decode_entities(trim(action.substr(start.size())));
      if (!event.empty() && events_.contains(event)) return event;
    }
    return std::nullopt;
  }

  void add_actions(const std::string& action, std::size_t line, Statechart::Actions& actions) const {
    Statechart::Actions parts;
    for (const std::string& part : split_action(action)) {
      if (own_.contains(assigned_by(part))) {
        for (auto& each : read_statements(decode_entities(replace_all(part, ":=", "=")), Language::kOurs,
                                          chart_.where(line)))
          parts.push_back(std::move(each));
      } else if (const std::optional<std::string> event = raised_by(part)) {
        parts.push_back({.kind = Statechart::Action::Kind::kRaise, .text = *event, .line = line});
      } else {
        refuse_hidden_assignment(part, line);
        parts.push_back({.text = decode_entities(part), .line = line});
      }
    }
    const auto is_output = [](const Statechart::Action& each) {
      return each.kind == Statechart::Action::Kind::kOutput;
    };
    if (!parts.empty() && std::ranges::all_of(parts, is_output))
      parts = {{.text = decode_entities(action), .line = line}};
    actions.insert(actions.end(), parts.begin(), parts.end());
  }

  [[nodiscard]] std::optional<std::string> own_guard(const std::string& text) const {
    const Tokens tokens = as_expression(keep_entities(text)).value_or(Tokens{});
    const auto is_own = [&](const std::string& token) { return own_.contains(token); };
    const auto is_known = [&](const std::string& token) { return !is_variable(token) || is_own(token); };
    if (own_.empty() || tokens.empty() || !std::ranges::all_of(tokens, is_known)) return std::nullopt;
    return tokens.size() > 1 || is_own(tokens[0]) ? std::optional(spell(tokens)) : std::nullopt;
  }

  /// Of a guard that is partly on outside data, the chart's own part still has to hold.
  void read_guard(const std::string& written, Arrow& arrow) {
    std::string guard = written;
    take_state_tests(chart_, guard, arrow);
    if (guard.empty()) return;
    if (const std::optional<std::string> own = own_guard(guard)) {
      arrow.guard = *own;
      return;
    }
    std::vector<std::string> own_parts;
    for (const std::string& part : conjuncts(guard)) {
      if (const std::optional<std::string> own = own_guard(part)) own_parts.push_back(*own);
    }
    arrow.guard = join(own_parts, " && ");
    arrow.condition = "[" + written + "]";
    note_outside_guard(notes_, chart_.where(arrow.line), written);
  }

  void interpret(const Label& label, Arrow& arrow) {
    const Statechart::Node& source = chart_.nodes[arrow.from];
    arrow.event = decode_entities(label.event);
    add_actions(label.action, arrow.line, arrow.actions);
    arrow.otherwise = lower(label.guard) == "else" || lower(label.guard) == "otherwise";
    if (source.kind == Kind::kFork || source.is_history()) {
      if (!label.guard.empty())
        throw InputError(chart_.where(arrow.line),
                         "cannot honour a guard on an arrow from a fork or a history state");
      if (!arrow.event.empty())
        add_note(notes_, chart_.where(arrow.line),
                 "this arrow is taken at once, so its label is no event: " + excerpt(arrow.event));
      arrow.event.clear();
      return;
    }
    if (!label.guard.empty() && !arrow.otherwise) read_guard(decode_entities(label.guard), arrow);
    if (source.is_pseudo()) {
      arrow.condition = std::string(trim(std::exchange(arrow.event, "") + " " + arrow.condition));
      return;
    }
    arrow.delay = timer_delay(arrow.event, constants_);
    arrow.completion = arrow.event.empty() && arrow.condition.empty();
    const Id target = arrow.to.empty() ? arrow.from : arrow.to[0];
    if (!arrow.event.empty() || (arrow.completion && chart_.nodes[target].kind == Kind::kJoin)) return;
    name_after(target, arrow);
  }

  void name_after(Id target, Arrow& arrow) const {
    if (chart_.nodes[target].is_history()) target = chart_.nodes[target].parent;
    arrow.event = "to_" + chart_.nodes[target].name;
    arrow.unlabelled = true;
  }

  /// An `[else]` arrow, or a bare branch of a choice, is taken when no other is. Where that cannot be
  /// computed, the input's name must tell it apart.
  void name_fallbacks(const std::vector<Arrow*>& arrows) const {
    const Id source = arrows.front()->from;
    const Statechart::Node& node = chart_.nodes[source];
    if (node.kind == Kind::kFork || node.is_history()) return;
    const auto is_computed = [](const Arrow* arrow) {
      return !arrow->guard.empty() || !arrow->in.empty() || !arrow->not_in.empty();
    };
    std::vector<Arrow*> bare;
    for (Arrow* arrow : arrows) {
      arrow->otherwise =
          arrow->otherwise || (node.is_pseudo() && !is_computed(arrow) && arrow->condition.empty());
      if (arrow->otherwise && arrow->condition.empty()) bare.push_back(arrow);
    }
    const bool named =
        std::ranges::any_of(arrows, [](const Arrow* arrow) { return !arrow->condition.empty(); });
    if (source == chart_.nodes[Statechart::kRoot].initial && node.is_pseudo()) return;
    for (Arrow* arrow : bare) {
      if (bare.size() > 1 && node.is_pseudo()) {
        arrow->condition = "to_" + chart_.nodes[arrow->to[0]].name;
      } else if (named) {
        arrow->condition = "[else]";
      }
    }
  }

  /// In `join --> next: go`, the regions wait for `go`.
  void move_event_before_join(Arrow& onward) {
    const auto enters = [&](const Arrow& arrow) { return !arrow.to.empty() && arrow.to[0] == onward.from; };
    if (onward.condition.empty() || std::ranges::any_of(chart_.arrows, [&](const Arrow& arrow) {
          return enters(arrow) && !arrow.event.empty();
        })) {
      return;
    }
    for (Arrow& arrow : chart_.arrows) {
      if (enters(arrow)) arrow.event = onward.condition;
    }
    onward.condition.clear();
  }

  /// If starting takes an input or a choice, runs begin in a state of their own.
  void add_start_state() {
    const Id first = chart_.nodes[Statechart::kRoot].initial;
    const ChartStep start = Interpreter(chart_).start();
    if (first == kNone || (start.kind != ChartStep::Kind::kImpossible && start.asked.empty())) return;
    std::string name = "start";
    while (std::ranges::count(chart_.nodes, name, &Statechart::Node::name) > 0) name += '\'';
    const std::size_t line = chart_.nodes[first].line;
    const Id state = chart_.add({.name = name, .line = line, .parent = Statechart::kRoot});
    chart_.nodes[Statechart::kRoot].initial = state;
    if (chart_.nodes[first].kind != Kind::kInitial)
      chart_.arrows.push_back({.from = state, .to = {first}, .line = line});
    for (Arrow& arrow : chart_.arrows) {
      if (arrow.from == first && chart_.nodes[first].kind == Kind::kInitial) arrow.from = state;
      if (arrow.from == state) name_after(arrow.to[0], arrow);
    }
  }

  Statechart chart_;
  const DiagramLabels& labels_;
  const Variables& constants_;
  std::vector<std::string>& notes_;
  std::set<std::string> events_;
  std::set<std::string> own_;
};

}  // namespace

Model model_of_diagram(Diagram diagram, Model model, const Constants& constants) {
  const Variables values =
      read_constants(diagram.constants.text, {model.file, diagram.constants.number}, constants);
  diagram.chart.file = model.file;
  add_regions_of_forks(diagram.chart, model.notes);
  const DiagramLabels labels = split_labels(diagram, model.notes);
  Statechart chart = LabelReader(diagram, labels, values, {}, model.notes).read();
  if (const std::set<std::string> outside = variables_set_elsewhere(chart); !outside.empty()) {
    const auto reads = [&](const Statechart::Arrow& arrow) {
      return arrow.guard.find(*outside.begin()) != std::string::npos;
    };
    add_note(model.notes, chart.where(std::ranges::find_if(chart.arrows, reads)->line),
             fmt::format("nothing says where {0} starts, or nothing changes it, so that some arrow could "
                         "never be taken; it is taken for outside data. To follow it, declare it in a "
                         "comment, as in \"vars: {0}: 0..9 = 3\"",
                         printable(*outside.begin())));
    chart = LabelReader(diagram, labels, values, outside, model.notes).read();
  }
  Model read = model_of_statechart(std::move(chart), std::move(model.notes));
  read.undrawn = read_undrawn(diagram.undrawn, model.file);
  if (diagram.variables.number != 0)
    read.variables_line = static_cast<std::uint32_t>(diagram.variables.number);
  return read;
}

}  // namespace misstep::import
