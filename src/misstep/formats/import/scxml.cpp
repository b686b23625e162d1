#include "misstep/formats/import/scxml.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "misstep/base/text.hpp"
#include "misstep/formats/import/chart.hpp"

namespace misstep::import {
namespace {

constexpr std::string_view kDone = "done.state.";

/// An event descriptor matches the events that it is a prefix of, token by token; "a.*" and "a." are "a".
std::string_view plain_descriptor(std::string_view descriptor) {
  if (descriptor.ends_with(".*")) descriptor.remove_suffix(2);
  if (descriptor.ends_with('.')) descriptor.remove_suffix(1);
  return descriptor.empty() ? "*" : descriptor;
}

class ScxmlReader {
 public:
  ScxmlReader(const XmlElement& root, const std::string& file) : root_(root), file_(file) {}

  Model read() {
    if (root_.attribute("binding") == "late") refuse(root_, "binding=\"late\"");
    chart_.first_arrow_wins = true;
    read_state(root_, Chart::kRoot);
    for (const auto& [from, element] : initials_) add_initial(from, *element);
    for (const auto& [from, element] : transitions_) {
      for (const std::string_view descriptor : split_words(element->attribute("event"))) {
        if (!descriptor.starts_with(kDone)) events_.emplace(plain_descriptor(descriptor));
      }
    }
    for (const auto& [from, element] : transitions_) add_transition(from, *element);
    return flatten(chart_, {.file = file_});
  }

 private:
  [[nodiscard]] Location where(const XmlElement& element) const { return {file_, element.line}; }

  [[noreturn]] void refuse(const XmlElement& element, std::string_view construct) const {
    throw InputError(where(element), fmt::format("cannot honour {}", construct));
  }

  [[noreturn]] void refuse(const XmlElement& element) const {
    static const std::map<std::string, std::string> kMeanings{
        {"parallel", "parallel regions"}, {"history", "history"},   {"script", "a script"},
        {"invoke", "an invoked service"}, {"send", "a sent event"}, {"raise", "a raised event"},
        {"if", "a conditional action"},   {"foreach", "a loop"},    {"cancel", "a cancelled event"}};
    const auto meaning = kMeanings.find(element.name);
    refuse(element, fmt::format("{} (<{}>)", meaning == kMeanings.end() ? "this element" : meaning->second,
                                printable(element.name)));
  }

  void read_state(const XmlElement& element, Id id) {
    const XmlElement* initial = element.attribute("initial").empty() ? nullptr : &element;
    for (const XmlElement& child : element.children) {
      if (child.space != root_.space) continue;  // such as an editor's layout
      if (child.name == "state" || child.name == "final") {
        read_state(child, add_state(child, id));
      } else if (child.name == "transition" && id != Chart::kRoot) {
        transitions_.emplace_back(id, &child);
      } else if (child.name == "initial" && !child.children.empty()) {
        initial = &child.children.front();
      } else if (child.name == "onentry" || child.name == "onexit") {
        (child.name == "onentry" ? chart_.nodes[id].entry : chart_.nodes[id].exit).append(effect_of(child));
      } else if (child.name == "datamodel") {
        for (const XmlElement& data : child.children) chart_.setup.push_back(assignment(data, "id"));
      } else {
        refuse(child);
      }
    }
    if (initial != nullptr) initials_.emplace_back(id, initial);
  }

  Id add_state(const XmlElement& element, Id parent) {
    std::string name(trim(element.attribute("id")));
    if (name.empty()) name = fmt::format("{}#{}", element.name, chart_.nodes.size());
    const Id id =
        chart_.add({.name = name, .line = element.line, .parent = parent, .ends = element.name == "final"});
    if (!ids_.emplace(name, id).second)
      throw InputError(where(element), fmt::format("a second state has the id {}", excerpt(name)));
    if (chart_.nodes[parent].initial == kNone) chart_.nodes[parent].initial = id;
    if (element.name == "final" && parent != Chart::kRoot) finals_.emplace(parent, id);
    return id;
  }

  [[nodiscard]] Statement assignment(const XmlElement& element, std::string_view target) const {
    const std::string_view expression = element.attribute("expr");
    const Tokens variable = read_expression(element.attribute(target), Language::kJavaScript, where(element));
    Tokens value = read_expression(expression.empty() ? element.text : expression, Language::kJavaScript,
                                   where(element));
    if (variable.size() != 1 || !is_variable(variable[0]) || value.empty()) {
      refuse(element,
             fmt::format("<{}> without a plain `{}` and an `expr`", printable(element.name), target));
    }
    return {variable[0], std::move(value), where(element)};
  }

  [[nodiscard]] Chart::Effect effect_of(const XmlElement& element) const {
    Chart::Effect effect;
    for (const XmlElement& child : element.children) {
      if (child.name == "log" || child.name == "editorinfo") continue;  // they change nothing
      if (child.name != "assign") refuse(child);
      effect.update.push_back(assignment(child, child.attribute("location").empty() ? "name" : "location"));
    }
    return effect;
  }

  [[nodiscard]] Id state_named(std::string_view names, const XmlElement& element) const {
    if (split_words(names).size() > 1) refuse(element, "parallel regions (several targets)");
    const auto found = ids_.find(trim(names));
    if (found == ids_.end())
      throw InputError(where(element), fmt::format("no state has the id {}", excerpt(names)));
    return found->second;
  }

  void add_initial(Id parent, const XmlElement& element) {
    const bool transition = element.name == "transition";
    const Id target = state_named(element.attribute(transition ? "target" : "initial"), element);
    if (target == parent || !chart_.is_within(target, parent)) {
      throw InputError(where(element), fmt::format("the initial state {} is not inside this state",
                                                   excerpt(chart_.nodes[target].name)));
    }
    const Id marker = chart_.add({.line = element.line, .parent = parent, .passing = true});
    chart_.nodes[parent].initial = marker;
    chart_.arrows.push_back({.from = marker,
                             .to = target,
                             .line = element.line,
                             .effect = transition ? effect_of(element) : Chart::Effect{}});
  }

  void add_transition(Id from, const XmlElement& element) {
    for (const auto& [name, value] : element.attributes) {
      if (name != "event" && name != "cond" && name != "target" && name != "type")
        refuse(element,
               fmt::format("the attribute {}; a transition has event, cond, target and type", excerpt(name)));
    }
    const std::string_view target = trim(element.attribute("target"));
    const std::vector<std::string_view> descriptors = split_words(element.attribute("event"));
    Chart::Arrow arrow{
        .from = from,
        .to = target.empty() ? kNone : state_named(target, element),
        .line = element.line,
        .guard = read_expression(element.attribute("cond"), Language::kJavaScript, where(element)),
        .effect = effect_of(element),
        .automatic = descriptors.empty(),
        .local = element.attribute("type") == "internal"};
    if (arrow.automatic) chart_.arrows.push_back(arrow);
    for (const std::string_view descriptor : descriptors) {
      if (descriptor.starts_with(kDone)) {
        add_completion(arrow, state_named(descriptor.substr(kDone.size()), element), element);
      } else {
        add_for_events(arrow, std::string(plain_descriptor(descriptor)), element);
      }
    }
  }

  void add_completion(Chart::Arrow arrow, Id done, const XmlElement& element) {
    if (!arrow.guard.empty() || arrow.to == kNone)
      refuse(element, "a done.state event with a condition or without a target");
    arrow.automatic = true;
    for (auto [end, last] = finals_.equal_range(done); end != last; ++end) {
      arrow.only_in = end->second;
      chart_.arrows.push_back(arrow);
    }
  }

  void add_for_events(Chart::Arrow arrow, const std::string& descriptor, const XmlElement& element) {
    const bool any = descriptor == "*";
    if ((any || descriptor == "done") && !finals_.empty())
      refuse(element, "a wildcard that also matches done.state events");
    const std::string prefix = any ? "" : descriptor;
    for (auto event = events_.lower_bound(prefix); event != events_.end() && event->starts_with(prefix);
         ++event) {
      if (!any && *event != prefix && (*event)[prefix.size()] != '.') continue;
      if (chart_.arrows.size() > kMaxFlatteningSteps / 5)
        refuse(element, "wildcards that stand for over a million transitions");
      arrow.event = *event;
      chart_.arrows.push_back(arrow);
    }
  }

  const XmlElement& root_;
  const std::string& file_;
  Chart chart_;
  std::map<std::string, Id, std::less<>> ids_;
  std::multimap<Id, Id> finals_;  // by parent, but for the root's
  std::set<std::string> events_;
  std::vector<std::pair<Id, const XmlElement*>> initials_;
  std::vector<std::pair<Id, const XmlElement*>> transitions_;
};

}  // namespace

Model read_scxml(const XmlElement& root, const std::string& file) { return ScxmlReader(root, file).read(); }

}  // namespace misstep::import
