#include "misstep/formats/edit/chart_edit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "misstep/base/text.hpp"
#include "misstep/formats/diagram/page.hpp"
#include "misstep/formats/edit/chart_text.hpp"
#include "misstep/formats/model_file.hpp"

namespace misstep {
namespace {

/// The numbers of nodes and arrows change with the text, so charts are compared in words.
class ChartWords {
 public:
  explicit ChartWords(const Statechart& chart) : chart_(chart), places_(chart.nodes.size()) {
    std::vector<Id> unnamed(chart.nodes.size());
    for (Id id = 1; id < chart.nodes.size(); ++id) {
      if (chart.nodes[id].name.empty()) places_[id] = ++unnamed[chart.nodes[id].parent];
    }
  }

  [[nodiscard]] std::string node(Id id) const {
    if (id == Statechart::kRoot) return "";
    const Statechart::Node& each = chart_.nodes[id];
    return fmt::format("{}/{}:{}:{}", node(each.parent), each.name.starts_with("[H") ? "" : each.name,
                       places_[id], static_cast<int>(each.kind));
  }

  [[nodiscard]] std::string arrow(const Statechart::Arrow& each) const {
    std::string words = fmt::format("{} {}|{}|{}|{}", end(each.from), each.event, each.condition,
                                    code(each.guard), actions(each.actions));
    if (each.otherwise && !chart_.nodes[each.from].is_pseudo()) words += " else";
    for (const Id to : each.to) words += " > " + end(to);
    for (const Id state : each.in) words += " in " + node(state);
    for (const Id state : each.not_in) words += " not in " + node(state);
    return words;
  }

  /// A state that no arrow touches may be gone from a diagram, and is left out.
  [[nodiscard]] std::multiset<std::string> all() const {
    std::multiset<std::string> words;
    for (const Statechart::Arrow& each : chart_.arrows) {
      if (each.guard != "false") words.insert(arrow(each));
    }
    for (Id id = 0; id < chart_.nodes.size(); ++id) {
      const Statechart::Node& each = chart_.nodes[id];
      if (!simple_actions(each.entry).empty()) words.insert(node(id) + " entry " + actions(each.entry));
      if (!simple_actions(each.exit).empty()) words.insert(node(id) + " exit " + actions(each.exit));
      if (each.initial != kNone) words.insert(node(id) + " starts " + node(each.initial));
    }
    for (Id variable = 0; chart_.declared && variable < chart_.variables.size(); ++variable) {
      const ValueType& type = chart_.variables.types[variable];
      words.insert(fmt::format("{} {}..{}", chart_.variables.names[variable], type.low, type.high));
    }
    return words;
  }

 private:
  [[nodiscard]] std::string end(Id id) const { return node(id) + (chart_.nodes[id].ends ? " ends" : ""); }

  static std::string code(std::string text) {
    std::erase_if(text, is_space);
    return text;
  }

  static std::string actions(const Statechart::Actions& list) {
    std::vector<std::string> outputs;
    std::string statements;
    for (const Statechart::Action& action : simple_actions(list)) {
      if (action.kind == Statechart::Action::Kind::kOutput) {
        outputs.push_back(action.text);
      } else {
        statements += fmt::format("|{} {} {}", static_cast<int>(action.kind), action.name, code(action.text));
      }
    }
    return join(outputs, "; ") + statements;
  }

  const Statechart& chart_;
  std::vector<Id> places_;  // of a region among its siblings
};

/// The values that the user gave, which the file may not hold.
std::vector<std::string> constants_of(const Statechart& chart) {
  std::set<std::string> assigned;
  each_action(chart, [&](const Statechart::Action& action) { assigned.insert(action.name); });
  std::vector<std::string> constants;
  for (Id variable = 0; variable < chart.variables.size(); ++variable) {
    const std::string& name = chart.variables.names[variable];
    const ValueType& type = chart.variables.types[variable];
    if (type.low == type.high && !assigned.contains(name))
      constants.push_back(name + '=' + chart.variables.spell(variable, type.low));
  }
  return constants;
}

/// Changes one thing at a time, in the chart and in its text.
class ChartEditor {
 public:
  ChartEditor(std::string text, const Statechart& chart)
      : text_(std::move(text)),
        wanted_(chart),
        constants_(constants_of(chart)),
        first_line_(is_diagram(text_, chart.file) ? chart.nodes[1].line : 0) {
    if (first_line_ != 0) first_line_ = pick_diagram(text_, chart.file, first_line_).header;
    if (!accept(text_, wanted_)) read_ = nullptr;
  }

  [[nodiscard]] const std::string& text() const { return text_; }

  bool make(const ChartChange& change) {
    if (read_ == nullptr || !change.skipped.empty()) return false;
    if (change.variables && wanted_.declared && !set_ranges(*change.variables)) return false;
    // While a limit moves, an arrow may be dead for a moment, which changes how a diagram is read.
    ChartEditor other_order = *this;
    if (make_own(change) && set_other_guards(change)) return true;
    *this = std::move(other_order);
    return !change.other_guards.empty() && set_other_guards(change) && make_own(change);
  }

 private:
  using Arrow = Statechart::Arrow;
  using Kind = ChartChange::Kind;
  using Texts = ChartText::Texts;

  bool accept(const std::string& text, const Statechart& wanted) {
    try {
      std::shared_ptr<const Statechart> read =
          parse_model(text, wanted.file, constants_, first_line_).statechart;
      if (read == nullptr || ChartWords(*read).all() != ChartWords(wanted).all()) return false;
      read_ = std::move(read);
    } catch (const InputError&) {
      return false;
    }
    text_ = text;
    wanted_ = wanted;
    return true;
  }

  [[nodiscard]] std::unique_ptr<ChartText> chart_text() const {
    if (first_line_ != 0) return diagram_text(text_, *read_);
    if (read_->rules == Statechart::Rules::kScxml) return scxml_text(text_, *read_);
    if (read_->rules == Statechart::Rules::kXState) return xstate_text(text_, *read_);
    return std::make_unique<ChartText>(text_, *read_);
  }

  bool try_each(const Texts& texts, const Statechart& wanted) {
    return ChartWords(wanted).all() == ChartWords(wanted_).all() ||
           std::ranges::any_of(texts, [&](const std::string& text) { return accept(text, wanted); });
  }

  bool try_each(const Texts& texts, const ChartChange& change) {
    Statechart wanted = wanted_;
    apply_change(wanted, change);
    return try_each(texts, wanted);
  }

  /// Of the wanted chart, in the chart as read. A state that lost its last arrow is brought back.
  Id node_as_read(Id id) {
    const std::string words = ChartWords(wanted_).node(id);
    const ChartWords read(*read_);
    for (Id other = 0; other < read_->nodes.size(); ++other) {
      if (read_->nodes[other].kind == wanted_.nodes[id].kind && read.node(other) == words) return other;
    }
    Statechart::Node node = wanted_.nodes[id];
    node.parent = node_as_read(node.parent);
    auto more = std::make_shared<Statechart>(*read_);
    const Id added = more->add(std::move(node));
    read_ = std::move(more);
    return added;
  }

  std::vector<Id> nodes_as_read(std::vector<Id> nodes) {
    for (Id& node : nodes) node = node_as_read(node);
    return nodes;
  }

  /// Null for one that was removed.
  [[nodiscard]] const Arrow* arrow_as_read(Id index) const {
    const std::string words = ChartWords(wanted_).arrow(wanted_.arrows[index]);
    const ChartWords read(*read_);
    const auto found =
        std::ranges::find_if(read_->arrows, [&](const Arrow& arrow) { return read.arrow(arrow) == words; });
    return found == read_->arrows.end() ? nullptr : &*found;
  }

  template <class Field>
  bool set(Id index, Field Arrow::* field, const Field& value,
           const std::function<Texts(const Arrow&)>& texts) {
    ChartChange change{.index = index, .arrow = wanted_.arrows[index]};
    change.arrow.*field = value;
    const Arrow* const arrow = arrow_as_read(index);
    return arrow != nullptr && try_each(texts(*arrow), change);
  }

  bool set_guard(Id index, const std::string& guard) {
    return set(index, &Arrow::guard, guard,
               [&](const Arrow& arrow) { return chart_text()->with_guard(arrow, guard); });
  }

  bool set_other_guards(const ChartChange& change) {
    return std::ranges::all_of(change.other_guards,
                               [this](const auto& other) { return set_guard(other.first, other.second); });
  }

  bool set_ranges(const Variables& variables) {
    for (Id variable = 0; variable < variables.size(); ++variable) {
      Statechart wanted = wanted_;
      wanted.variables.types[variable] = variables.types[variable];
      if (!try_each(chart_text()->with_range(variables.names[variable], variables.types[variable]), wanted))
        return false;
    }
    return true;
  }

  bool change_arrow(Id index, const Arrow& now) {
    const std::vector<Id> to = nodes_as_read(now.to);
    return set(index, &Arrow::to, now.to,
               [&](const Arrow& arrow) { return chart_text()->with_target(arrow, to); }) &&
           set(index, &Arrow::actions, now.actions,
               [&](const Arrow& arrow) { return chart_text()->with_actions(arrow, now.actions); }) &&
           set_guard(index, now.guard);
  }

  bool make_own(ChartChange change) {
    change.other_guards.clear();
    change.variables.reset();
    if (change.kind == Kind::kChanged)
      return change_arrow(change.index, change.arrow) && try_each({}, change);
    if (change.kind == Kind::kRemoved) {
      const Arrow* const arrow = arrow_as_read(change.index);
      return arrow != nullptr && try_each(chart_text()->without(*arrow), change);
    }
    if (change.kind == Kind::kAdded) {
      Arrow arrow = change.arrow;
      arrow.from = node_as_read(arrow.from);
      arrow.to = nodes_as_read(arrow.to);
      return try_each(chart_text()->with_new(arrow), change);
    }
    const Id node = node_as_read(change.index);
    return try_each(change.kind == Kind::kHistory
                        ? chart_text()->with_other_history(node)
                        : chart_text()->with_state_actions(node, change.kind == Kind::kEntry, change.actions),
                    change);
  }

  std::string text_;
  Statechart wanted_;                       // with the numbers that the changes use
  std::shared_ptr<const Statechart> read_;  // from `text_`
  std::vector<std::string> constants_;
  std::size_t first_line_;  // of a diagram, which may be one of several
};

}  // namespace

std::optional<std::string> edit_chart(const std::string& text, const Statechart& chart,
                                      std::span<const ChartChange> changes) {
  ChartEditor editor(text, chart);
  if (!std::ranges::all_of(changes, [&](const ChartChange& change) { return editor.make(change); }))
    return std::nullopt;
  return editor.text();
}

}  // namespace misstep
