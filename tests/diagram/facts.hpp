#pragma once

#include <fmt/core.h>

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/text.hpp"
#include "misstep/formats/diagram/label_text.hpp"
#include "misstep/formats/diagram/syntax.hpp"

namespace misstep {

using Facts = std::multiset<std::string>;

/// The states, arrows, texts and nesting of a diagram: "a in P", "c in P#2 choice", "a: text", "[*]P -> a:
/// label".
inline Facts facts_of(const Diagram& diagram) {
  using Kind = Statechart::Node::Kind;
  const std::vector<Statechart::Node>& nodes = diagram.chart.nodes;
  const auto place = [&](Id id) {
    const Id parent = nodes[id].parent;
    if (parent == Statechart::kRoot || !nodes[parent].name.empty()) return nodes[parent].name;
    int number = 0;
    for (Id other = 0; other <= parent; ++other)
      number += nodes[other].parent == nodes[parent].parent ? 1 : 0;
    return fmt::format("{}#{}", nodes[nodes[parent].parent].name, number);
  };
  const auto is_marker = [&](Id id) {
    return nodes[id].kind == Kind::kInitial ||
           (nodes[id].ends && (nodes[id].name == "end" || nodes[id].name.ends_with(".end")));
  };
  const auto end = [&](Id id) {
    return is_marker(id)            ? "[*]" + place(id)
           : nodes[id].is_history() ? (nodes[id].kind == Kind::kDeepHistory ? "[H*]" : "[H]") + place(id)
                                    : nodes[id].name;
  };
  const auto shown = [](const std::string& text) {
    const std::vector<std::string_view> words = split_words(text);
    return decode_entities(join(std::vector<std::string>(words.begin(), words.end()), " "));
  };
  Facts facts;
  for (Id id = 1; id < nodes.size(); ++id) {
    if (nodes[id].name.empty() || is_marker(id) || nodes[id].is_history()) continue;
    facts.insert(nodes[id].name + " in " + place(id) +
                 (nodes[id].kind == Kind::kChoice ? " choice"
                  : nodes[id].is_pseudo()         ? " bar"
                                                  : ""));
    if (nodes[id].ends) facts.insert(nodes[id].name + " -> [*]" + place(id) + ": ");
  }
  for (const Diagram::Description& each : diagram.descriptions)
    facts.insert(nodes[each.node].name + ": " + shown(each.line.text));
  for (const Statechart::Arrow& arrow : diagram.chart.arrows)
    facts.insert(end(arrow.from) + " -> " + end(arrow.to[0]) + ": " + shown(arrow.event));
  return facts;
}

inline Facts facts_of(std::string_view text, const std::string& file, std::size_t line = 0) {
  Model model{.file = file};
  return facts_of(parse_diagram(text, model, line));
}

}  // namespace misstep
