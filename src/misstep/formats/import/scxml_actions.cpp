#include "misstep/formats/import/scxml_actions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "misstep/base/scanner.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/statechart/script_words.hpp"

namespace misstep::import {
namespace {

using Action = Statechart::Action;

/// The JavaScript for an attribute that may be given as text or as an expression; empty if it is absent.
std::string text_or_expression(const XmlElement& element, const std::string& key) {
  if (const std::string_view text = element.attribute(key); !text.empty()) return script_string(text);
  const std::string_view expression = trim(element.attribute(key + "expr"));
  return expression.empty() ? "" : fmt::format("({})", expression);
}

}  // namespace

void ScxmlActions::refuse(const XmlElement& element, std::string_view construct) const {
  throw InputError({file_, element.line}, fmt::format("cannot honour {}", construct));
}

void ScxmlActions::check_attributes(const XmlElement& element, std::string_view known) const {
  for (const auto& [name, value] : element.attributes) {
    if (std::ranges::count(split_words(known), name) > 0) continue;
    refuse(element, fmt::format("the attribute {}; <{}> has {}", excerpt(name), printable(element.name),
                                replace_all(known, " ", ", ")));
  }
}

Statechart::Actions ScxmlActions::inside(const XmlElement& element) {
  Statechart::Actions actions;
  for (const XmlElement& child : element.children) add(child, actions);
  return actions;
}

void ScxmlActions::add(const XmlElement& element, Statechart::Actions& actions) {
  const std::string& name = element.name;
  const std::size_t line = element.line;
  if (name == "log" || name == "editorinfo") return;  // they change nothing
  if (element.space != space_)
    refuse(element, fmt::format("an action of another tool (<{}>)", printable(name)));
  if (name == "assign") {
    const std::string_view location =
        element.attribute(element.attributes.contains("name") ? "name" : "location");
    actions.push_back({Action::Kind::kAssign, value_of(element), std::string(trim(location)), line});
  } else if (name == "script") {
    if (!element.attribute("src").empty()) refuse(element, "outside I/O: a <script> from another file");
    actions.push_back({.kind = Action::Kind::kScript, .text = element.text, .line = line});
  } else if (name == "raise") {
    if (trim(element.attribute("event")).empty()) refuse(element, "a <raise> without an event");
    actions.push_back(
        {.kind = Action::Kind::kRaise, .text = std::string(trim(element.attribute("event"))), .line = line});
  } else if (name == "cancel") {
    const bool computed = element.attribute("sendid").empty();
    actions.push_back({.kind = Action::Kind::kCancel,
                       .text = std::string(element.attribute(computed ? "sendidexpr" : "sendid")),
                       .line = line,
                       .computed = computed});
  } else if (name == "send") {
    actions.push_back(send(element));
  } else if (name == "if") {
    actions.push_back(conditional(element));
  } else if (name == "foreach") {
    add_loop(element, actions);
  } else {
    refuse(element, fmt::format("this element (<{}>)", printable(name)));
  }
}

// Content is JSON if it can be, and else text.
std::string ScxmlActions::value_of(const XmlElement& element) const {
  if (!element.attribute("src").empty()) refuse(element, "outside I/O: data from another file (src)");
  if (!element.children.empty()) refuse(element, "XML as data");
  if (const std::string_view expression = trim(element.attribute("expr")); !expression.empty())
    return std::string(expression);
  const std::vector<std::string_view> words = split_words(element.text);
  if (words.empty()) return "undefined";
  const bool is_code =
      element.name != "content" && (std::string_view("[{'").find(words[0][0]) != std::string_view::npos ||
                                    words[0].starts_with("function("));
  if (is_code || Json::accept(element.text)) return std::string(trim(element.text));
  return script_string(join(std::vector<std::string>(words.begin(), words.end()), " "));
}

Action ScxmlActions::data(const XmlElement& element) const {
  const std::string id(trim(element.attribute("id")));
  if (element.name != "data" || id.empty() ||
      !std::ranges::all_of(id, [](char c) { return is_word(c) || c == '$'; }))
    refuse(element, fmt::format("<{}> without a plain `id`", printable(element.name)));
  return {Action::Kind::kAssign, value_of(element), id, element.line};
}

std::string ScxmlActions::payload(const XmlElement& element) const {
  std::vector<std::string> fields;
  for (const std::string_view name : split_words(element.attribute("namelist")))
    fields.push_back(fmt::format("{}:{}", script_string(name), name));
  for (const XmlElement& child : element.children) {
    if (child.name == "content") return "(" + value_of(child) + ")";
    if (child.name != "param") continue;
    fields.push_back(fmt::format("{}:({})", script_string(child.attribute("name")),
                                 child.attribute(child.attribute("expr").empty() ? "location" : "expr")));
  }
  return fields.empty() ? "" : "{" + join(fields, ",") + "}";
}

Action ScxmlActions::conditional(const XmlElement& element) {
  const auto branch = [&](const XmlElement& head) {
    if (trim(head.attribute("cond")).empty()) refuse(head, fmt::format("<{}> without a cond", head.name));
    return Action{.kind = Action::Kind::kIf, .text = std::string(head.attribute("cond")), .line = head.line};
  };
  Action first = branch(element);
  Action* last = &first;
  Statechart::Actions* open = &first.body;
  int depth = 0;
  for (const XmlElement& child : element.children) {
    if (child.name == "elseif") {
      if (++depth > Scanner::kMaxDepth)
        refuse(child, fmt::format("more than {} branches", Scanner::kMaxDepth));
      last = &last->otherwise.emplace_back(branch(child));
      open = &last->body;
    } else if (child.name == "else") {
      open = &last->otherwise;
    } else {
      add(child, *open);
      continue;
    }
    for (const XmlElement& inner : child.children) add(inner, *open);
  }
  return first;
}

Action ScxmlActions::send(const XmlElement& element) {
  check_attributes(element,
                   "event eventexpr target targetexpr type typeexpr id idlocation delay delayexpr namelist");
  const std::string_view target = trim(element.attribute("target"));
  const std::string_view type = trim(element.attribute("type"));
  const bool internal = target == "#_internal" || target == "_internal";
  if (!target.empty() && !internal) refuse(element, "outside I/O: <send> to " + excerpt(target));
  if (!type.empty() && type != "scxml" && !type.ends_with("#SCXMLEventProcessor"))
    refuse(element, "outside I/O: <send> of the type " + excerpt(type));
  if (text_or_expression(element, "event").empty()) refuse(element, "a <send> without an event");

  std::string id = text_or_expression(element, "id");
  if (const std::string_view location = element.attribute("idlocation"); !location.empty())
    id = fmt::format("({}=\"send.{}\")", location, ++made_up_);
  const std::string data = payload(element);
  const bool computed = !data.empty() || std::ranges::any_of(element.attributes, [](const auto& attribute) {
    return attribute.first.ends_with("expr") || attribute.first == "idlocation";
  });
  if (!computed) {
    const std::string_view delay = element.attribute("delay");
    const std::optional<Milliseconds> length = delay.empty() || delay == "0" ? 0 : parse_delay(delay);
    if (!length) refuse(element, fmt::format("the delay {}; write it as 5s or 400ms", excerpt(delay)));
    return {internal ? Action::Kind::kRaise : Action::Kind::kSend,
            std::string(trim(element.attribute("event"))), std::string(element.attribute("id")), element.line,
            *length};
  }
  std::vector<std::string> fields{"name:" + text_or_expression(element, "event")};
  for (const std::string key : {"target", "type", "delay"}) {
    if (const std::string value = text_or_expression(element, key); !value.empty())
      fields.push_back(key + ":" + value);
  }
  if (!id.empty()) fields.push_back("id:" + id);
  if (!data.empty()) fields.push_back("data:" + data);
  return {.kind = Action::Kind::kSend,
          .text = "{" + join(fields, ",") + "}",
          .name = std::string(trim(element.attribute("event"))),
          .line = element.line,
          .computed = true};
}

// The loop runs over a copy, in a variable of its own that is gone afterwards.
void ScxmlActions::add_loop(const XmlElement& element, Statechart::Actions& actions) {
  const auto script = [&](std::string text) {
    return Action{.kind = Action::Kind::kScript, .text = std::move(text), .line = element.line};
  };
  const std::string loop = fmt::format("__loop{}", ++made_up_);
  const std::string_view index = trim(element.attribute("index"));
  actions.push_back(
      script(fmt::format("var {0}={{items:({1}),at:0}};if(!Array.isArray({0}.items))throw new TypeError('no "
                         "array');{0}.items={0}.items.slice()",
                         loop, element.attribute("array"))));
  Action repeat{.kind = Action::Kind::kWhile,
                .text = fmt::format("{0}.at<{0}.items.length", loop),
                .line = element.line};
  repeat.body.push_back(
      script(fmt::format("var {1}={0}.items[{0}.at];{2}{0}.at++", loop, element.attribute("item"),
                         index.empty() ? "" : fmt::format("var {}=", index))));
  for (const XmlElement& child : element.children) add(child, repeat.body);
  actions.push_back(std::move(repeat));
  actions.push_back(script("delete " + loop));
}

}  // namespace misstep::import
