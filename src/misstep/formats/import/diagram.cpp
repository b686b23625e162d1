#include "misstep/formats/import/diagram.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/import/diagram_label.hpp"
#include "misstep/formats/import/logic.hpp"
#include "misstep/spec/expression.hpp"

namespace misstep::import {
namespace {

/// The variable that `action` starts to assign, or nothing.
std::string assigned_by(std::string_view action) {
  if (action.starts_with("++") || action.starts_with("--")) return std::string(trim(action.substr(2)));
  const std::string name(action.begin(), std::find_if_not(action.begin(), action.end(), is_word));
  const std::string_view rest = trim(action.substr(name.size()));
  const bool assigns = rest == "++" || rest == "--" || (rest.starts_with('=') && !rest.starts_with("==")) ||
                       (rest.size() > 1 && rest[1] == '=' &&
                        std::string_view("+-*/%:").find(rest[0]) != std::string_view::npos);
  return assigns ? name : "";
}

/// Nothing if `text` is prose.
std::optional<Tokens> as_expression(const std::string& text) {
  try {
    Tokens tokens = read_expression(decode_entities(text), Language::kOurs, {});
    const auto side_by_side = [](const std::string& a, const std::string& b) {
      return is_word(a[0]) && is_word(b[0]);
    };
    if (std::adjacent_find(tokens.begin(), tokens.end(), side_by_side) == tokens.end()) return tokens;
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

class LabelReader {
 public:
  LabelReader(Diagram diagram, Model& model) : chart_(std::move(diagram.chart)), model_(model) {
    for (const Diagram::Description& description : diagram.descriptions) read_description(description);
  }

  Chart read() {
    split_labels();
    find_variables();
    for (const Activity& activity : activities_) {
      Chart::Node& node = chart_.nodes[activity.node];
      (activity.on_entry ? node.entry : node.exit).append(effect_of(activity.action, activity.line));
    }
    std::map<Id, std::vector<Chart::Arrow*>> branches;
    for (std::size_t i = 0; i < labels_.size(); ++i) {
      Chart::Arrow& arrow = chart_.arrows[i];
      interpret(labels_[i], arrow);
      if (chart_.nodes[arrow.from].passing) branches[arrow.from].push_back(&arrow);
    }
    for (const auto& [choice, arrows] : branches) complete_choice(chart_.nodes[choice], arrows);
    return std::move(chart_);
  }

 private:
  struct Activity {
    Id node = kNone;
    bool on_entry = false;
    std::string action;
    std::size_t line = 0;
  };

  /// `entry / action`, `exit / action` and `internal: event / action` mean something; the rest is prose.
  void read_description(const Diagram::Description& description) {
    const std::string lines = replace_all(description.line.text, "\\n", "\n");
    const std::size_t number = description.line.number;
    for (const std::string_view line : split(lines, '\n')) {
      const std::size_t mark = line.find_first_of(":/");
      if (mark == std::string_view::npos) continue;
      const std::string kind = lower(trim(line.substr(0, mark)));
      const std::string rest(trim(line.substr(mark + 1)));
      if (kind == "entry" || kind == "exit") {
        activities_.push_back({description.node, kind == "entry", rest, number});
      } else if (kind == "internal") {
        chart_.arrows.push_back({.from = description.node, .line = number, .event = rest});
      } else if (line[mark] == '/') {
        add_note(model_, {model_.file, number},
                 excerpt(trim(line)) +
                     " is read as a description; for a transition, write \"internal:\" before it");
      }
    }
  }

  void split_labels() {
    for (const Chart::Arrow& arrow : chart_.arrows) labels_.push_back(split_label(arrow.event));
    const auto lacks_action = [](const Label& label) { return !label.event.empty() && label.action.empty(); };
    if (std::none_of(labels_.begin(), labels_.end(), lacks_action)) return;
    for (Label& label : labels_) {
      if (label.slash_in_doubt && label.guard.empty()) label.event += "/" + std::exchange(label.action, "");
    }
  }

  [[nodiscard]] bool follows(const Tokens& tokens) const {
    return std::all_of(tokens.begin(), tokens.end(), [this](const std::string& token) {
      return !is_variable(token) || variables_.contains(token);
    });
  }

  /// Those that are declared; or else those that are read, and only ever assigned what can be computed.
  void find_variables() {
    if (!model_.variables.empty()) {
      const Variables declared = parse_variables(model_.variables, {model_.file, model_.variables_line});
      return variables_.insert(declared.names.all().begin(), declared.names.all().end());
    }
    std::multimap<std::string, std::optional<Tokens>> values;
    const auto add_assignments = [&](const std::string& action) {
      for (const std::string& part : split_action(action)) {
        const std::string variable = assigned_by(part);
        const std::size_t sign = part.find('=');
        if (!variable.empty())
          values.emplace(variable,
                         sign == std::string::npos ? Tokens{} : as_expression(part.substr(sign + 1)));
      }
    };
    std::vector<std::string> open;
    for (const Activity& activity : activities_) add_assignments(activity.action);
    for (const Label& label : labels_) {
      add_assignments(label.action);
      for (std::string& token : as_expression(label.guard).value_or(Tokens{}))
        open.push_back(std::move(token));
    }
    std::multimap<std::string, std::string> read_by;
    std::vector<std::string> unknown;
    for (std::size_t i = 0; i < open.size(); ++i) {
      const std::string name = open[i];
      if (!is_variable(name) || !variables_.insert(name).second) continue;
      if (!values.contains(name)) unknown.push_back(name);
      for (auto [value, last] = values.equal_range(name); value != last; ++value) {
        if (!value->second) unknown.push_back(name);
        for (const std::string& token : value->second.value_or(Tokens{}))
          open.push_back(read_by.emplace(token, name)->first);
      }
    }
    for (std::size_t i = 0; i < unknown.size(); ++i) {
      if (variables_.erase(unknown[i]) == 0) continue;
      for (auto [reader, last] = read_by.equal_range(unknown[i]); reader != last; ++reader)
        unknown.push_back(reader->second);
    }
  }

  /// As an output, `if (late) n = 0` would leave n as it was. `log(n = 0)` only names an argument.
  void refuse_hidden_assignment(std::string_view output, std::size_t line) const {
    int depth = 0;
    for (std::size_t at = 1; at < output.size(); ++at) {
      const char before = output[at - 1];
      depth += int{before == '('} - int{before == ')'};
      if (depth > 0 || is_word(before) || before == '.' || !is_word(output[at])) continue;
      const std::string name = assigned_by(output.substr(at));
      if (!variables_.contains(name)) continue;
      throw InputError({model_.file, line},
                       fmt::format("cannot honour the assignment to {} in {}; make it an action of its own",
                                   name, excerpt(output)));
    }
  }

  [[nodiscard]] Chart::Effect effect_of(const std::string& action, std::size_t line) const {
    Chart::Effect effect;
    for (const std::string& part : split_action(action)) {
      if (variables_.contains(assigned_by(part))) {
        effect.append({.update = read_statements(decode_entities(replace_all(part, ":=", "=")),
                                                 Language::kOurs, {model_.file, line})});
      } else {
        refuse_hidden_assignment(part, line);
        effect.outputs.push_back(decode_entities(part));
      }
    }
    if (effect.update.empty() && !effect.outputs.empty()) effect.outputs = {decode_entities(action)};
    return effect;
  }

  void interpret(const Label& label, Chart::Arrow& arrow) {
    arrow.event = decode_entities(label.event);
    arrow.effect = effect_of(label.action, arrow.line);
    if (label.guard.empty() || (lower(label.guard) == "else" && chart_.nodes[arrow.from].passing)) return;
    const std::optional<Tokens> guard = as_expression(label.guard);
    if (guard && follows(*guard) && !variables_.empty() && !guard->empty() &&
        (guard->size() > 1 || variables_.contains(guard->front()))) {
      arrow.guard = *guard;
      return;
    }
    arrow.event += fmt::format("{}[{}]", arrow.event.empty() ? "" : " ", decode_entities(label.guard));
    if (std::exchange(noted_condition_, true)) return;
    add_note(model_, {model_.file, arrow.line},
             fmt::format(
                 "a guard such as {} is not over variables that the chart sets, so it stays in the input's "
                 "name, for the tester to bring about",
                 excerpt(label.guard)));
  }

  /// A bare branch is taken when no other is. Where that cannot be computed, its name must tell it apart.
  void complete_choice(const Chart::Node& choice, const std::vector<Chart::Arrow*>& arrows) const {
    std::vector<Chart::Arrow*> bare;
    std::vector<Tokens> others_fail;
    for (Chart::Arrow* arrow : arrows) {
      if (!arrow->guard.empty()) others_fail.push_back(negated(arrow->guard));
      if (arrow->guard.empty() && arrow->event.empty()) bare.push_back(arrow);
    }
    const bool is_start = &choice == &chart_.nodes[chart_.nodes[Chart::kRoot].initial];
    for (Chart::Arrow* arrow : bare) {
      arrow->guard = conjunction(others_fail);
      if (others_fail.size() + 1 == arrows.size() || is_start || arrow->to == kNone) continue;
      arrow->event = bare.size() == 1 ? "[else]" : "to_" + chart_.nodes[arrow->to].name;
    }
  }

  Chart chart_;
  Model& model_;
  std::vector<Activity> activities_;
  std::vector<Label> labels_;  // by arrow
  std::set<std::string> variables_;
  bool noted_condition_ = false;
};

}  // namespace

Model read_diagram(std::string_view text, Dialect dialect, const std::string& file) {
  const DiagramText lines = diagram_text(text, dialect, file);
  Model model{.file = file,
              .variables = lines.variables.text,
              .variables_line = static_cast<std::uint32_t>(lines.variables.number)};
  const Chart chart = LabelReader(parse_diagram(lines.statements, dialect, model), model).read();
  return flatten(chart, std::move(model));
}

}  // namespace misstep::import
