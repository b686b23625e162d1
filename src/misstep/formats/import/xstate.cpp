#include "misstep/formats/import/xstate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "misstep/base/text.hpp"
#include "misstep/formats/import/chart_scripts.hpp"
#include "misstep/formats/import/graphwalker.hpp"
#include "misstep/formats/import/located_json.hpp"
#include "misstep/statechart/chart_model.hpp"

namespace misstep::import {
namespace {

constexpr std::string_view kStateKeys =
    "id type initial states on always after onDone entry exit history target";
constexpr std::string_view kTransitionKeys = "target guard actions reenter cond in internal";
/// They do not bear on which states are active, or on what actions run.
constexpr std::string_view kIdleKeys =
    "description meta tags context output data types schema schemas tsTypes version key order $schema "
    "predictableActionArguments preserveActionOrder";

class XStateReader {
 public:
  XStateReader(const LocatedJson& json, const std::string& file, const Constants& constants)
      : json_(json),
        constants_(read_constants("", {file}, constants)),
        chart_{.file = file, .rules = Statechart::Rules::kXState} {}

  Model read() {
    const std::string id = json_.text(json_.root(), "id");
    read_state(json_.root(), Statechart::kRoot, id.empty() ? "(machine)" : id);
    for (Id node = 0; node < configs_.size(); ++node) read_arrows(*configs_[node], node);
    return model_of_statechart(std::move(chart_), std::move(notes_));
  }

 private:
  using Kind = Statechart::Node::Kind;

  [[noreturn]] void fail(const Json& value, std::string_view cause) const {
    throw InputError(json_.where(value), cause);
  }

  void check_keys(const Json& object, std::string_view known) const {
    if (!object.is_object()) fail(object, "expected an object in { }");
    for (const auto& [key, value] : object.items()) {
      if (std::ranges::count(split_words(known), key) + std::ranges::count(split_words(kIdleKeys), key) > 0)
        continue;
      if (key == "invoke" && value.empty()) continue;
      fail(value, key == "invoke" ? "cannot honour an invoked service (\"invoke\")"
                                  : fmt::format("cannot honour the key {}; the keys here are {}",
                                                excerpt(key), replace_all(known, " ", ", ")));
    }
  }

  [[nodiscard]] const Json& members(const Json& object, const char* key) const {
    static const Json kNothing = Json::object();
    const Json* const value = json_.field(object, key);
    if (value != nullptr && !value->is_object())
      fail(*value, fmt::format("\"{}\" must be an object in {{ }}", key));
    return value == nullptr ? kNothing : *value;
  }

  [[nodiscard]] Kind kind_of(const Json& config) const {
    const std::string type = json_.text(config, "type");
    const std::string history = json_.text(config, "history");
    if (type == "history" || (type.empty() && !history.empty() && history != "false"))
      return history == "deep" ? Kind::kDeepHistory : Kind::kShallowHistory;
    if (type == "parallel" || type == "final") return type == "final" ? Kind::kFinal : Kind::kParallel;
    if (!type.empty() && type != "atomic" && type != "compound")
      fail(config, fmt::format("the type {} is none of atomic, compound, parallel, final and history",
                               excerpt(type)));
    return Kind::kState;
  }

  void read_state(const Json& config, Id id, const std::string& path) {
    check_keys(config, kStateKeys);
    configs_.push_back(&config);
    Statechart::Node& node = chart_.nodes[id];
    node.line = json_.where(config).line;
    node.kind = kind_of(config);
    node.ends = node.kind == Kind::kFinal && id != Statechart::kRoot;
    node.id = json_.field(config, "id") != nullptr ? json_.text(config, "id") : path;
    node.entry = actions(config, "entry");
    node.exit = actions(config, "exit");
    ids_[node.id] = id;
    for (const auto& [key, child] : members(config, "states").items()) {
      const Id added = children_[{id, key}] = chart_.add({.name = key, .parent = id});
      read_state(child, added, path + "." + key);
    }
  }

  [[nodiscard]] Statechart::Actions actions(const Json& object, const char* key) const {
    Statechart::Actions list;
    for (const Json* action : json_.list(object, key)) {
      const std::string type =
          action->is_object() ? json_.text(*action, "type") : json_.text_of(*action, key);
      const std::size_t line = json_.where(*action).line;
      if (type == "xstate.assign" || type == "xstate.log")
        continue;  // only named guards can read the context
      if (type == "xstate.raise" && action->contains("event") && !action->contains("delay")) {
        const Json& event = action->at("event");
        list.push_back({.kind = Statechart::Action::Kind::kRaise,
                        .text = event.is_object() ? json_.text(event, "type") : json_.text_of(event, "event"),
                        .line = line});
      } else if (type.empty() || type.starts_with("xstate.")) {
        fail(*action, type.empty() ? "this action has no name" : "cannot honour the action " + excerpt(type));
      } else {
        list.push_back({.text = type, .line = line});
      }
    }
    return list;
  }

  /// "#id.child", ".child" or "sibling.child". A backslash keeps a dot in a name.
  [[nodiscard]] Id target(const Json& value, Id source, Id among) const {
    const std::string text = json_.text_of(value, "target");
    std::vector<std::string> path(1);
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (text[at] == '.') {
        path.emplace_back();
      } else {
        path.back() += text[at] == '\\' && at + 1 < text.size() ? text[++at] : text[at];
      }
    }
    const auto look_up = [](const auto& map, const auto& key) {
      return map.contains(key) ? map.at(key) : kNone;
    };
    Id found = path[0].empty()     ? source
               : path[0][0] == '#' ? look_up(ids_, path[0].substr(1))
                                   : look_up(children_, std::pair(among, path[0]));
    for (std::size_t at = 1; at < path.size(); ++at) found = look_up(children_, std::pair(found, path[at]));
    if (found == kNone) fail(value, fmt::format("the target {} names no state", excerpt(text)));
    return found;
  }

  void add_arrows(const Json& transitions, Id source, const std::string& event, Milliseconds delay = -1) {
    const Id among = chart_.nodes[source].parent;
    for (const Json* each : LocatedJson::items(transitions)) {
      Statechart::Arrow arrow{
          .from = source, .line = json_.where(*each).line, .event = event, .local = true, .delay = delay};
      if (each->is_object()) read_options(*each, arrow);
      for (const Json* name : each->is_object() ? json_.list(*each, "target") : std::vector{each}) {
        if (!name->is_null() && !json_.text_of(*name, "target").empty())
          arrow.to.push_back(target(*name, source, among));
      }
      if (!can_be_active_together(chart_, arrow.to))
        fail(*each, "several targets must lie in different regions");
      chart_.arrows.push_back(std::move(arrow));
    }
  }

  void read_options(const Json& transition, Statechart::Arrow& arrow) {
    check_keys(transition, kTransitionKeys);
    arrow.actions = actions(transition, "actions");
    arrow.local =
        json_.text(transition, "reenter") != "true" && json_.text(transition, "internal") != "false";
    if (const Json* state = json_.field(transition, "in"))
      arrow.in = {target(*state, arrow.from, Statechart::kRoot)};
    const Json* const guard = json_.field(transition, transition.contains("cond") ? "cond" : "guard");
    if (guard == nullptr) return;
    std::string name = guard->is_object() ? json_.text(*guard, "type") : json_.text_of(*guard, "guard");
    if (guard->is_object() && guard->contains("params")) name += " " + json_text(guard->at("params"));
    note_outside_guard(notes_, json_.where(*guard), name);
    arrow.condition = "[" + name + "]";
  }

  void read_initial(const Json& config, Id id) {
    const Json* const initial = json_.field(config, "initial");
    if (chart_.nodes[id].kind != Kind::kState || members(config, "states").empty()) return;
    if (initial == nullptr) fail(config, "this state has states inside, but no \"initial\" one");
    const std::string name =
        initial->is_object() ? json_.text(*initial, "target") : json_.text_of(*initial, "initial");
    const auto child = children_.find({id, name});
    if (child == children_.end())
      fail(*initial, fmt::format("the initial state {} is not inside this state", excerpt(name)));
    const std::size_t line = json_.where(*initial).line;
    const Id marker = chart_.add({.name = "[*]", .line = line, .parent = id, .kind = Kind::kInitial});
    chart_.nodes[id].initial = marker;
    chart_.arrows.push_back(
        {.from = marker,
         .to = {child->second},
         .line = line,
         .actions = initial->is_object() ? actions(*initial, "actions") : Statechart::Actions{}});
  }

  void read_arrows(const Json& config, Id id) {
    read_initial(config, id);
    if (const Json* first = json_.field(config, "target");
        first != nullptr && chart_.nodes[id].is_history()) {
      Statechart::Arrow arrow{.from = id, .line = json_.where(*first).line};
      for (const Json* name : LocatedJson::items(*first))
        arrow.to.push_back(target(*name, id, chart_.nodes[id].parent));
      const auto is_inside = [&](Id state) {
        return state != id && chart_.is_within(chart_.nodes[state].parent, chart_.nodes[id].parent);
      };
      if (arrow.to.empty() || !std::ranges::all_of(arrow.to, is_inside) ||
          !can_be_active_together(chart_, arrow.to))
        fail(*first, "the target of a history state must lie inside its parent");
      chart_.arrows.push_back(std::move(arrow));
    }
    if (const Json* always = json_.field(config, "always")) add_arrows(*always, id, "");
    if (const Json* done = json_.field(config, "onDone"))
      add_arrows(*done, id, "xstate.done.state." + chart_.nodes[id].id);
    for (const auto& [length, transitions] : members(config, "after").items()) {
      const std::string event = fmt::format("after({}{})", length, parse_integer(length) ? "ms" : "");
      add_arrows(transitions, id, event, timer_delay(event, constants_));
    }
    const auto first = static_cast<std::ptrdiff_t>(chart_.arrows.size());
    for (const auto& [event, transitions] : members(config, "on").items()) add_arrows(transitions, id, event);
    // An exact name comes before the wildcards, and of those the longest is first.
    std::ranges::stable_sort(chart_.arrows.begin() + first, chart_.arrows.end(), std::greater{},
                             [](const Statechart::Arrow& arrow) {
                               return arrow.event.ends_with('*') ? arrow.event.size() : std::string::npos;
                             });
  }

  const LocatedJson& json_;
  Variables constants_;
  Statechart chart_;
  std::vector<const Json*> configs_;  // by node
  std::map<std::string, Id> ids_;
  std::map<std::pair<Id, std::string>, Id> children_;
  std::vector<std::string> notes_;
};

}  // namespace

Model read_json_model(std::string_view text, const std::string& file, const Constants& constants) {
  const LocatedJson json(text, file);
  if (json.root().contains("states")) return XStateReader(json, file, constants).read();
  return join_graphs(read_walker_json(json), file);
}

}  // namespace misstep::import
