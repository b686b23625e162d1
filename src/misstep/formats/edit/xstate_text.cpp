#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "misstep/base/scanner.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/edit/chart_text.hpp"
#include "misstep/formats/json.hpp"

namespace misstep {
namespace {

/// Edits the config as a value, and then changes only those parts of the text in which it differs.
class XStateText final : public ChartText {
 public:
  XStateText(const std::string& text, const Statechart& chart)
      : ChartText(text, chart), root_(parse_json(text, {chart.file})) {}

  [[nodiscard]] Texts with_target(const Arrow& arrow, const std::vector<Id>& to) const override {
    return with_each_transition(arrow, [&](Json& transition) {
      const Json& old = transition.is_object() ? transition["target"] : transition;
      const Json target = targets(arrow.from, to, old.is_string() && old.get<std::string>().starts_with('#'));
      if (transition.is_object() || !target.is_string()) {
        set(as_object(transition), "target", target);
      } else {
        transition = target;
      }
    });
  }

  [[nodiscard]] Texts with_actions(const Arrow& arrow, const Actions& actions) const override {
    return with_each_transition(
        arrow, [&](Json& transition) { set_actions(as_object(transition), "actions", actions); });
  }

  [[nodiscard]] Texts without(const Arrow& arrow) const override {
    Texts texts;
    for (const Pointer& place : transitions_of(arrow)) {
      Json config = root_;
      Json& parent = config[place.parent_pointer()];
      if (parent.is_array()) {
        parent.erase(std::stoul(place.back()));
      } else {
        parent.erase(place.back());
      }
      texts.push_back(saying(config));
    }
    return texts;
  }

  [[nodiscard]] Texts with_new(const Arrow& arrow) const override {
    Json transition = targets(arrow.from, arrow.to, false);
    if (!transition.is_string() || !arrow.actions.empty())
      set_actions(as_object(transition), "actions", arrow.actions);
    if (!arrow.local && arrow.to.size() == 1 && chart().is_within(arrow.to[0], arrow.from))
      as_object(transition)["reenter"] = true;
    Json config = root_;
    Json& transitions = config[place_of(arrow.from)]["on"][arrow.event];
    if (!transitions.is_null() && !transitions.is_array()) transitions = Json::array({transitions});
    if (transitions.is_null()) {
      transitions = transition;
    } else {
      transitions.push_back(transition);
    }
    return {saying(config)};
  }

  [[nodiscard]] Texts with_state_actions(Id node, bool on_entry, const Actions& actions) const override {
    Json config = root_;
    set_actions(config[place_of(node)], on_entry ? "entry" : "exit", actions);
    return {saying(config)};
  }

  [[nodiscard]] Texts with_other_history(Id node) const override {
    Json config = root_;
    config[place_of(node)]["history"] =
        chart().nodes[node].kind == Statechart::Node::Kind::kDeepHistory ? "shallow" : "deep";
    return {saying(config)};
  }

 private:
  using Pointer = Json::json_pointer;

  [[nodiscard]] Pointer place_of(Id node) const {
    return node == Statechart::kRoot
               ? Pointer()
               : place_of(chart().nodes[node].parent) / "states" / chart().nodes[node].name;
  }

  /// Where `arrow` may stand.
  [[nodiscard]] std::vector<Pointer> transitions_of(const Arrow& arrow) const {
    const Pointer state = place_of(arrow.from);
    std::vector<Pointer> lists{state / "on" / arrow.event, state / "always", state / "onDone"};
    if (root_.contains(state / "after")) {
      for (const auto& timer : root_[state / "after"].items()) lists.push_back(state / "after" / timer.key());
    }
    std::vector<Pointer> places;
    for (const Pointer& list : lists) {
      if (!root_.contains(list)) continue;
      if (!root_[list].is_array()) places.push_back(list);
      for (std::size_t at = 0; root_[list].is_array() && at < root_[list].size(); ++at)
        places.push_back(list / at);
    }
    return places;
  }

  [[nodiscard]] Texts with_each_transition(const Arrow& arrow,
                                           const std::function<void(Json&)>& change) const {
    Texts texts;
    for (const Pointer& place : transitions_of(arrow)) {
      Json config = root_;
      change(config[place]);
      texts.push_back(saying(config));
    }
    return texts;
  }

  [[nodiscard]] Json targets(Id source, const std::vector<Id>& to, bool by_id) const {
    Json all = Json::array();
    for (const Id id : to) {
      const Statechart::Node& node = chart().nodes[id];
      const std::string name = replace_all(node.name, ".", "\\.");
      all.push_back(!by_id && node.parent == chart().nodes[source].parent ? name
                    : !by_id && node.parent == source                     ? "." + name
                                                                          : "#" + node.id);
    }
    return all.empty() ? Json() : all.size() == 1 ? all[0] : all;
  }

  static Json& as_object(Json& transition) {
    if (!transition.is_object())
      transition = transition.is_null() ? Json::object() : Json{{"target", transition}};
    return transition;
  }

  /// A null value removes the key.
  static void set(Json& object, const char* key, const Json& value) {
    object[key] = value;
    if (value.is_null()) object.erase(key);
  }

  /// An action that stays keeps its parameters, and those that only touch the context stay too.
  static void set_actions(Json& object, const char* key, const Actions& actions) {
    Json old = object.value(key, Json::array());
    const bool listed = old.is_array();
    if (!listed) old = Json::array({old});
    const auto type_of = [](const Json& action) {
      return action.is_object() ? action.value("type", Json()) : action;
    };
    Json all = Json::array();
    for (const Json& action : old) {
      if (type_of(action) == "xstate.assign" || type_of(action) == "xstate.log") all.push_back(action);
    }
    for (const Statechart::Action& action : actions) {
      if (action.kind == Statechart::Action::Kind::kRaise) {
        all.push_back({{"type", "xstate.raise"}, {"event", {{"type", action.text}}}});
        continue;
      }
      for (const std::string_view name : split(action.text, ';')) {
        const auto same = std::find_if(old.begin(), old.end(),
                                       [&](const Json& each) { return type_of(each) == trim(name); });
        all.push_back(same != old.end() ? *same : Json(trim(name)));
      }
    }
    set(object, key, all.empty() ? Json() : all.size() == 1 && !listed ? all[0] : all);
  }

  static void skip_value(Scanner& scanner) {
    for (int depth = 0;;) {
      const char next = scanner.peek();
      depth += int{next == '{' || next == '['} - int{next == '}' || next == ']'};
      if (next == '"') {
        std::ignore = scanner.quoted();
      } else if (scanner.word("+-.").empty()) {
        scanner.take(1);
      }
      if (depth == 0) return;
    }
  }

  /// Takes `was` off the text, and adds to `result` what says `now`.
  void rewrite(Scanner& scanner, const Json& was, const Json& now, std::string& result) const {
    const std::size_t begin = scanner.offset();
    scanner.skip();
    if (was == now || !was.is_structured() || was.type() != now.type() || was.empty() || now.empty() ||
        (was.is_array() && was.size() != now.size())) {
      const std::size_t value = scanner.offset();
      skip_value(scanner);
      result += was == now ? std::string(part({begin, scanner.offset()}))
                           : std::string(part({begin, value})) + json_text(now);
      return;
    }
    scanner.take(1);
    result += part({begin, scanner.offset()});
    std::string lead;  // the space before the last member
    std::string_view comma;
    std::size_t index = 0;
    for (const auto& member : was.items()) {
      if (index > 0) scanner.expect(",");
      const std::size_t start = scanner.offset();
      scanner.skip();
      lead = part({start, scanner.offset()});
      if (was.is_object()) {
        std::ignore = scanner.quoted();
        scanner.expect(":");
      }
      if (was.is_array() || now.contains(member.key())) {
        result.append(std::exchange(comma, ",")).append(part({start, scanner.offset()}));
        rewrite(scanner, member.value(), was.is_array() ? now[index] : now[member.key()], result);
      } else {
        skip_value(scanner);
      }
      ++index;
    }
    for (const auto& member : now.items()) {
      if (now.is_object() && !was.contains(member.key()))
        result.append(std::exchange(comma, ","))
            .append(lead + json_text(member.key()) + ": " + json_text(member.value()));
    }
    const std::size_t end = scanner.offset();
    scanner.skip();
    scanner.take(1);
    result += part({end, scanner.offset()});
  }

  [[nodiscard]] std::string saying(const Json& config) const {
    Scanner scanner(text(), {chart().file});
    std::string result;
    rewrite(scanner, root_, config, result);
    return result.append(scanner.rest());
  }

  Json root_;
};

}  // namespace

std::unique_ptr<ChartText> xstate_text(const std::string& text, const Statechart& chart) {
  return std::make_unique<XStateText>(text, chart);
}

}  // namespace misstep
