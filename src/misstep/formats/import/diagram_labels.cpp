#include "misstep/formats/import/diagram_labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/statechart/chart_model.hpp"

namespace misstep::import {
namespace {

constexpr std::int64_t kUnnumbered = std::numeric_limits<std::int64_t>::max();

bool looks_like_code(std::string_view action) {
  return action.find_first_of("(=;") != std::string_view::npos || action.ends_with("++") ||
         action.ends_with("--");
}

/// The number of "2. tick", and the event.
std::pair<std::int64_t, std::string> numbered(const std::string& event) {
  const std::size_t dot = event.find(". ");
  const auto number = dot == std::string::npos ? std::nullopt : parse_integer(event.substr(0, dot));
  return {number.value_or(kUnnumbered), number ? event.substr(dot + 2) : event};
}

class LabelSplitter {
 public:
  LabelSplitter(Diagram& diagram, std::vector<std::string>& notes)
      : diagram_(diagram), chart_(diagram.chart), notes_(notes) {}

  DiagramLabels split_all() {
    for (const Statechart::Arrow& arrow : chart_.arrows)
      events_.insert(numbered(split_label(arrow.event).event).second);
    for (const Diagram::Description& description : diagram_.descriptions) {
      // An action in braces goes on over the lines that follow.
      const std::string& text = description.line.text;
      const std::string lines = replace_all(text, "\\n", text.ends_with('}') ? " " : "\n");
      for (const std::string_view line : split(lines, '\n'))
        read_description(description.node, trim(line), description.line.number);
    }
    for (const Statechart::Arrow& arrow : chart_.arrows) labels().push_back(split_label(arrow.event));
    judge_slashes();
    split_bars();
    chain_numbered_arrows();
    return std::move(result_);
  }

 private:
  std::vector<Label>& labels() { return result_.of_arrows; }

  /// `entry / action`, `exit / action`, `internal: event / action` and `event / code()` mean something.
  void read_description(Id node, std::string_view line, std::size_t number) {
    const std::size_t mark = line.find_first_of(":/");
    if (mark == std::string_view::npos) return;
    const std::string kind = lower(trim(line.substr(0, mark)));
    const std::string rest(trim(line.substr(mark + 1)));
    if (kind == "entry" || kind == "enter" || kind == "on entry" || kind == "exit" || kind == "on exit") {
      return result_.activities.push_back(
          {node, !kind.ends_with("exit"), split_label("/ " + rest).action, number});
    }
    if (kind == "internal") return chart_.arrows.push_back({.from = node, .line = number, .event = rest});
    if (line[mark] != '/') return;
    if (kind.starts_with("on ")) line = trim(line.substr(3));
    const Label label = split_label(line);
    const std::string event = numbered(label.event).second;
    const bool is_name =
        !event.empty() && (std::ranges::all_of(event, is_word) || event.starts_with("after("));
    const std::string word = lower(event);
    if (word == "entry" || word == "enter" || word == "exit") {
      throw InputError(chart_.where(number),
                       fmt::format("cannot honour a guard or a number on {}", excerpt(line)));
    }
    if (is_name && word != "do" && (looks_like_code(label.action) || events_.contains(event)))
      return chart_.arrows.push_back({.from = node, .line = number, .event = std::string(line)});
    add_note(notes_, chart_.where(number),
             excerpt(line) + " is read as a description; for a transition, write \"internal:\" before it");
  }

  void judge_slashes() {
    const auto lacks_action = [](const Label& label) { return !label.event.empty() && label.action.empty(); };
    if (std::ranges::none_of(labels(), lacks_action)) return;
    for (Label& label : labels()) {
      if (label.slash_in_doubt && label.guard.empty()) label.event += "/" + std::exchange(label.action, "");
    }
    const auto has_action = [](const Label& label) { return !label.action.empty(); };
    const auto only = std::ranges::find_if(labels(), has_action);
    if (!result_.activities.empty() || std::ranges::count_if(labels(), has_action) != 1 ||
        looks_like_code(only->action))
      return;
    add_note(notes_, chart_.where(chart_.arrows[static_cast<std::size_t>(only - labels().begin())].line),
             fmt::format("only this label has a slash: {} is read as its output, and every other arrow's is "
                         "\"-\". If it is "
                         "part of the event, write the slash as #47;",
                         excerpt(only->action)));
  }

  void add_arrow(Statechart::Arrow arrow, Label label) {
    chart_.arrows.push_back(std::move(arrow));
    labels().push_back(std::move(label));
  }

  void split_bars() {
    const std::vector<Statechart::Arrow> arrows = std::exchange(chart_.arrows, {});
    const std::vector<Label> whole = std::exchange(labels(), {});
    for (std::size_t at = 0; at < arrows.size(); ++at) {
      const bool joins =
          !arrows[at].to.empty() && chart_.nodes[arrows[at].to[0]].kind == Statechart::Node::Kind::kJoin;
      for (const std::string& event : joins ? std::vector{whole[at].event} : split_events(whole[at].event))
        add_arrow(arrows[at], {event, whole[at].guard, whole[at].action});
    }
  }

  // StateSmith numbers the arrows of one state and event. They are tried in turn until one leaves the state,
  // so each passes on to the next by an event of its own.
  void chain_numbered_arrows() {
    if (std::ranges::all_of(labels(),
                            [](const Label& label) { return numbered(label.event).first == kUnnumbered; }))
      return;
    std::map<std::pair<Id, std::string>, std::multimap<std::int64_t, std::size_t>> groups;
    for (std::size_t at = 0; at < labels().size(); ++at) {
      const auto [number, event] = numbered(labels()[at].event);
      if (!chart_.nodes[chart_.arrows[at].from].is_pseudo())
        groups[{chart_.arrows[at].from, event}].emplace(number, at);
    }
    for (const auto& [key, group] : groups) {
      if (group.size() < 2 || group.begin()->first == kUnnumbered) continue;
      std::string event = key.second;
      std::size_t turn = 0;
      for (const auto& [number, at] : group) {
        labels()[at].event = event;
        if (++turn == group.size()) break;
        const std::string next = fmt::format("{}_{}_in_{}", key.second, turn + 1, key.first);
        const std::string raise = "raise(" + next + ")";
        if (chart_.arrows[at].to.empty()) labels()[at].action += "; " + raise;
        if (!labels()[at].guard.empty())
          add_arrow({.from = key.first, .line = chart_.arrows[at].line}, {event, "else", raise});
        event = next;
      }
    }
  }

  const Diagram& diagram_;
  Statechart& chart_;
  std::vector<std::string>& notes_;
  std::set<std::string> events_;
  DiagramLabels result_;
};

}  // namespace

DiagramLabels split_labels(Diagram& diagram, std::vector<std::string>& notes) {
  return LabelSplitter(diagram, notes).split_all();
}

}  // namespace misstep::import
