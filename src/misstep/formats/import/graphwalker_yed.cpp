#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "misstep/base/scanner.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/import/graphwalker.hpp"

namespace misstep::import {
namespace {

using Element = WalkerGraph::Element;
using Script = WalkerGraph::Script;

constexpr Scanner::Comments kComments{.line = "//", .open = "/*", .close = "*/"};

/// The keyword that `text` starts with, in upper or lower case as GraphWalker has it, or nothing.
std::string_view keyword_at(std::string_view text) {
  const std::string_view word =
      text.substr(0, std::find_if_not(text.begin(), text.end(), is_word) - text.begin());
  const std::string_view rest = trim(text.substr(word.size()));
  const bool has_value = rest.starts_with(':') || rest.starts_with('=');
  const bool is_keyword = word == "BLOCKED" ||
                          (has_value && (word == "SHARED" || word == "INIT" || word == "REQTAG")) ||
                          (has_value && (lower(word) == "weight" || lower(word) == "dependency"));
  return is_keyword ? word : std::string_view();
}

/// Actions run to the end of the label, or to a keyword or guard that follows a whole statement.
Script take_actions(Scanner& scanner) {
  scanner.skip();
  const std::string_view rest = scanner.rest();
  std::size_t end = 0;
  while ((end = rest.find_first_of(";\n", end)) != std::string_view::npos) {
    const std::string_view next = trim(rest.substr(++end));
    // `weight = 3;` is an assignment.
    const bool assigns =
        next.substr(0, next.find('\n')).find(';') != std::string_view::npos && next[0] >= 'a';
    if (next.starts_with('[') || (!assigns && !keyword_at(next).empty())) break;
  }
  const Location where = scanner.where();
  return {std::string(scanner.take(end)), where};
}

Script take_guard(Scanner& scanner) {
  const std::string_view rest = scanner.rest();
  int depth = 1;
  for (std::size_t i = 0; i < rest.size(); ++i) {
    depth += rest[i] == '[' ? 1 : rest[i] == ']' ? -1 : 0;
    if (depth > 0) continue;
    const Location where = scanner.where();
    return {std::string(scanner.take(i + 1).substr(0, i)), where};
  }
  scanner.fail("this guard has no closing ]");
}

void read_keyword(Scanner& scanner, Element& element, WalkerGraph& graph) {
  const std::string keyword = lower(scanner.word());
  if (keyword == "blocked") {
    element.blocked = true;
    return;
  }
  if (!scanner.eat(":")) scanner.expect("=");
  if (keyword == "init") {
    graph.actions.push_back(take_actions(scanner));
  } else if (keyword == "reqtag") {
    scanner.take(scanner.rest().find('\n'));
  } else if (const std::string_view value = scanner.word("."); keyword == "shared") {
    element.shared = value;
  }
}

/// Weights, dependencies and requirements steer GraphWalker's generators and reports, not what a walk may do.
void read_label(const Script& label, Element& element, WalkerGraph& graph) {
  for (Scanner scanner(label.text, label.where, kComments); !scanner.done();) {
    if (!keyword_at(scanner.rest()).empty()) {
      read_keyword(scanner, element, graph);
    } else if (scanner.eat("[")) {
      if (!element.guard.text.empty()) scanner.fail("this label has a second guard");
      element.guard = take_guard(scanner);
    } else if (scanner.eat("/")) {
      element.actions.push_back(take_actions(scanner));
    } else {
      const std::string_view rest = scanner.rest();
      element.name += element.name.empty() ? "" : " ";
      element.name += scanner.take(std::max<std::size_t>(1, rest.find_first_of(" \t\r\n[/")));
    }
  }
}

bool holds_element(const XmlElement& element, std::string_view name) {
  const auto holds = [name](const XmlElement& child) { return holds_element(child, name); };
  return element.name == name || std::any_of(element.children.begin(), element.children.end(), holds);
}

class YedReader {
 public:
  explicit YedReader(const std::string& file) : file_(file) {}

  WalkerGraph read(const XmlElement& root) {
    const std::string_view base = std::string_view(file_).substr(file_.rfind('/') + 1);
    graph_.name = base.substr(0, base.find('.'));
    for (const XmlElement& child : root.children) {
      const std::string name = lower(child.attribute("attr.name"));
      if (child.name == "key" && (name == "label" || name == "name"))
        label_keys_.emplace(child.attribute("id"));
      if (child.name == "graph") read_graph(child);
    }
    for (Element& edge : graph_.edges) {
      if (groups_.contains(edge.source) || groups_.contains(edge.target)) {
        throw InputError(edge.where, "cannot honour an edge to or from a group; join it to a vertex");
      }
      if (starts_.contains(edge.target)) throw InputError(edge.where, "no edge may lead to the Start vertex");
      if (starts_.contains(edge.source)) edge.source.clear();
    }
    return std::move(graph_);
  }

 private:
  void read_graph(const XmlElement& graph) {
    for (const XmlElement& child : graph.children) {
      if (child.name == "hyperedge") throw InputError({file_, child.line}, "cannot honour a hyperedge");
      if (child.name == "edge") graph_.edges.push_back(element_of(child));
      if (child.name == "node") read_node(child);
    }
  }

  void read_node(const XmlElement& node) {
    if (holds_element(node, "graph")) {
      groups_.emplace(node.attribute("id"));
      for (const XmlElement& child : node.children) {
        if (child.name == "graph") read_graph(child);
      }
    } else if (!holds_element(node, "UMLNoteNode")) {
      Element vertex = element_of(node);
      if (!vertex.guard.text.empty())
        throw InputError(vertex.guard.where, "cannot honour a guard on a vertex");
      if (lower(vertex.name) == "start" && vertex.actions.empty()) {
        starts_.insert(vertex.id);
      } else {
        graph_.vertices.push_back(std::move(vertex));
      }
    }
  }

  Element element_of(const XmlElement& xml) {
    Element element{.id = std::string(xml.attribute("id")),
                    .where = {file_, xml.line},
                    .source = std::string(xml.attribute("source")),
                    .target = std::string(xml.attribute("target"))};
    read_labels(xml, element);
    return element;
  }

  void read_labels(const XmlElement& xml, Element& element) {
    if (xml.name == "NodeLabel" || xml.name == "EdgeLabel" ||
        (xml.name == "data" && label_keys_.contains(xml.attribute("key")))) {
      read_label({xml.text, {file_, xml.line}}, element, graph_);
    }
    for (const XmlElement& child : xml.children) read_labels(child, element);
  }

  const std::string& file_;
  WalkerGraph graph_;
  std::set<std::string, std::less<>> label_keys_;
  std::set<std::string> groups_;
  std::set<std::string> starts_;
};

}  // namespace

WalkerGraph read_walker_graphml(const XmlElement& root, const std::string& file) {
  return YedReader(file).read(root);
}

}  // namespace misstep::import
