#include "misstep/formats/dot/drawing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/dot/text.hpp"

namespace misstep {
namespace {

using Key = DotGraph::Key;
using Role = DotDrawing::Role;
using Writer = DotDrawing::Writer;

bool is_clear(const std::string& color) {
  return color == "invis" || color == "transparent" || color == "none";
}

bool is_invisible(const DotGraph& graph, Id list) {
  return graph.word(list, Key::kStyle).find("invis") != std::string::npos;
}

bool has_no_outline(const DotGraph& graph, Id list) {
  const std::string shape = graph.word(list, Key::kShape);
  return (shape == "none" || shape == "plaintext" || shape == "plain") &&
         !graph.value(list, Key::kClass).starts_with("state ");
}

bool has_blank_label(const DotGraph& graph, Id list) {
  return graph.find(list, Key::kLabel) != nullptr && shown_lines(graph, list).empty();
}

/// A point, or a black circle in which no text can be seen.
bool is_dot(const DotGraph& graph, Id list) {
  const std::string shape = graph.word(list, Key::kShape);
  const std::string_view type = graph.value(list, Key::kClass);
  if (type.starts_with("state ") && shape != "point") return type.starts_with("state initial");
  if (shape != "circle" && shape != "doublecircle") return shape == "point";
  const std::string fill =
      graph.word(list, graph.find(list, Key::kFillColor) != nullptr ? Key::kFillColor : Key::kColor);
  return graph.word(list, Key::kStyle).find("filled") != std::string::npos &&
         (fill == "black" || fill == "#000000") &&
         (graph.find(list, Key::kFontColor) == nullptr || has_blank_label(graph, list));
}

/// How pytransitions marks the state that a machine is in.
bool is_current(const DotGraph& graph, Id list) {
  return graph.word(list, Key::kColor) == "red" && graph.word(list, Key::kPeripheries) == "2";
}

Writer writer_of(const DotGraph& graph) {
  const bool compound = graph.word(graph.attributes, Key::kCompound) == "true";
  for (Id node = 0; node < graph.nodes.size(); ++node) {
    const std::string& name = graph.names[node];
    const Id list = graph.nodes[node].attributes;
    if (graph.value(list, Key::kClass).starts_with("state regular")) return Writer::kStateMachineCat;
    if (is_current(graph, list)) return Writer::kPyTransitions;
    if (!is_dot(graph, list)) continue;
    if (name == "ENTRY" && std::ranges::any_of(graph.edges, [&](const DotGraph::Edge& edge) {
          return edge.from == node && graph.value(edge.attributes, Key::kLabel) == "IN";
        }))
      return Writer::kRagel;
    if (name.starts_with("__initial_")) return Writer::kPythonStateMachine3;
    if (name == "i" && graph.word(list, Key::kShape) == "circle" && graph.find(list, Key::kLabel) == nullptr)
      return Writer::kPythonStateMachine2;
    if (name != "init" || !compound) continue;
    // The port to Go gives no edge a style.
    const bool solid = std::ranges::any_of(graph.edges, [&](const DotGraph::Edge& edge) {
      return edge.from == node && graph.value(edge.attributes, Key::kStyle) == "solid";
    });
    return solid ? Writer::kStatelessNet : Writer::kStatelessGo;
  }
  return Writer::kUnknown;
}

class Onlooker {
 public:
  Onlooker(const DotGraph& graph, Model& model) : graph_(graph), model_(model), uses_(graph.nodes.size()) {
    drawing_.kind = graph.word(graph.attributes, Key::kKind);
    drawing_.writer = writer_of(graph);
    drawing_.roles.assign(graph.nodes.size(), Role::kState);
    drawing_.stands_for.assign(graph.nodes.size(), kNone);
  }

  DotDrawing look() {
    const std::string& kind = drawing_.kind;
    if (!kind.empty() && kind != "mealy" && kind != "moore" && kind != "acceptor" && kind != "chart") {
      fail(graph_.find(graph_.attributes, Key::kKind)->line,
           fmt::format("kind is {}; write mealy, moore, acceptor or chart", excerpt(kind)));
    }
    for (Id edge = 0; edge < graph_.edges.size(); ++edge) follow(edge);
    join_headless_lines();
    for (const Arrow& arrow : drawing_.arrows) count(arrow);
    if (kind.empty() || kind == "chart") find_clusters();
    for (Id node = 0; node < graph_.nodes.size(); ++node) {
      if (drawing_.roles[node] == Role::kState) drawing_.roles[node] = role_of(node);
    }
    mark_starts();
    read_labels();
    find_named_start();
    if (graph_.strict) note_merged_edges();
    return std::move(drawing_);
  }

 private:
  using Arrow = DotDrawing::Arrow;

  struct Use {
    Id in = 0;
    Id out = 0;
    Id labelled_out = 0;
  };

  [[noreturn]] void fail(std::size_t line, std::string_view cause) const {
    throw InputError({model_.file, line}, cause);
  }
  void note(std::size_t line, std::string_view text) {
    model_.notes.push_back(fmt::format("{}:{}: {}", model_.file, line, text));
  }

  [[nodiscard]] bool is_labelled(const Arrow& arrow) const {
    return arrow.spelled_out || !texts_[arrow.label].lines.empty();
  }
  [[nodiscard]] std::uint32_t line_of(const Arrow& arrow) const { return graph_.edges[arrow.edge].line; }

  [[nodiscard]] EdgeText::Breaks breaks_of(Id list) const {
    const DotGraph::Attribute* said = graph_.find(list, Key::kLines);
    if (said == nullptr) said = graph_.find(graph_.attributes, Key::kLines);
    if (said == nullptr) {
      return drawing_.writer == Writer::kStatelessGo ? EdgeText::Breaks::kSeparate
             : drawing_.writer == Writer::kStateMachineCat || drawing_.writer == Writer::kPythonStateMachine3
                 ? EdgeText::Breaks::kWrapped
                 : EdgeText::Breaks::kUnsaid;
    }
    const std::string value = lower(graph_.values[said->value]);
    if (value != "wrapped" && value != "separate")
      fail(said->line, fmt::format("lines is {}; write wrapped or separate", excerpt(value)));
    return value == "wrapped" ? EdgeText::Breaks::kWrapped : EdgeText::Breaks::kSeparate;
  }

  /// Graphviz shows up to four texts on an edge. One names the transition; a guard or an action may stand in
  /// another.
  [[nodiscard]] EdgeText text_of(const DotGraph::Edge& edge) {
    EdgeText text{.breaks = breaks_of(edge.attributes), .line = edge.line};
    for (const Key key : kTexts) {
      const DotGraph::Attribute* const label = graph_.find(edge.attributes, key);
      if (label == nullptr) continue;
      std::vector<std::string> lines = shown_lines(
          label->html ? graph_.values[label->value] : with_ends(graph_.values[label->value], edge),
          label->html);
      if (lines.empty()) continue;
      if (text.lines.empty()) {
        text.lines = std::move(lines);
        text.html = label->html;
      } else if (lines[0].starts_with('[') || lines[0].starts_with('/')) {
        text.lines.back() += ' ' + join(lines, " ");
      } else if (shown_lines(graph_, edge.attributes).empty()) {
        fail(edge.line, fmt::format("this edge shows both {} and {}; give the one that is its input as label",
                                    excerpt(text.lines[0]), excerpt(lines[0])));
      } else if (!parse_integer(lines[0]) && !std::exchange(noted_second_text_, true)) {
        note(edge.line, fmt::format("the transition is the label, {}; {} beside it is taken for a remark",
                                    excerpt(text.lines[0]), excerpt(lines[0])));
      }
    }
    return text;
  }

  /// In a label, `\T` and `\H` are the names of the edge's tail and head.
  [[nodiscard]] std::string with_ends(std::string_view label, const DotGraph::Edge& edge) const {
    std::string text;
    for (std::size_t at = 0; at < label.size(); ++at) {
      const std::string_view escape = label[at] == '\\' ? label.substr(at++, 2) : label.substr(at, 1);
      text += escape == "\\T" ? graph_.names[edge.from] : escape == "\\H" ? graph_.names[edge.to] : escape;
    }
    return text;
  }

  // Most files repeat a few labels, so each is read once.
  Id label_of(const DotGraph::Edge& edge) {
    std::array<Id, kTexts.size() + 1> key{};
    bool names_ends = false;
    for (std::size_t at = 0; at < key.size(); ++at) {
      const DotGraph::Attribute* const text =
          graph_.find(edge.attributes, at < kTexts.size() ? kTexts[at] : Key::kLines);
      key[at] = text == nullptr ? kNone : text->value * 2 + (text->html ? 1 : 0);
      names_ends =
          names_ends || (text != nullptr && graph_.values[text->value].find('\\') != std::string::npos);
    }
    const auto [known, is_new] = label_ids_.try_emplace(key, static_cast<Id>(texts_.size()));
    if (!is_new && !names_ends) return known->second;
    EdgeText text = text_of(edge);
    if (!is_new && text.lines == texts_[known->second].lines) return known->second;
    texts_.push_back(std::move(text));
    return static_cast<Id>(texts_.size() - 1);
  }

  void follow(Id index) {
    const DotGraph::Edge& edge = graph_.edges[index];
    const Id list = edge.attributes;
    // state-machine-cat hangs the text of a choice on a loop that cannot be seen.
    if (is_invisible(graph_, list) || graph_.value(list, Key::kClass).starts_with("state ")) return;
    Arrow arrow{edge.from, edge.to, index};
    arrow.spelled_out = graph_.find(list, Key::kInput) != nullptr;
    arrow.label = arrow.spelled_out ? 0 : label_of(edge);
    if (is_clear(graph_.word(list, Key::kColor)) && !is_labelled(arrow)) return;
    arrow.from_cluster = border(list, Key::kLTail, edge.from, edge.to);
    arrow.to_cluster = border(list, Key::kLHead, edge.to, edge.from);
    const std::string direction = graph_.word(list, Key::kDir);
    const bool head =
        direction != "back" && direction != "none" && graph_.word(list, Key::kArrowHead) != "none";
    const bool tail = (direction == "back" || direction == "both") && has_tail_arrow(list, head);
    if (head) drawing_.arrows.push_back(arrow);
    if (!head && !tail) headless_.push_back(arrow);
    if (!tail || (head && edge.from == edge.to)) return;
    std::swap(arrow.from, arrow.to);
    std::swap(arrow.from_cluster, arrow.to_cluster);
    drawing_.arrows.push_back(arrow);
  }

  /// Beside a head, a dot or a bar at the tail only shows where the arrow starts.
  [[nodiscard]] bool has_tail_arrow(Id list, bool head) const {
    const std::string tail = graph_.word(list, Key::kArrowTail);
    return tail != "none" && !(head && (tail.ends_with("dot") || tail == "tee" || tail.ends_with("box") ||
                                        tail.ends_with("diamond")));
  }

  /// The cluster at whose border Graphviz cuts off the end `near` of an edge.
  Id border(Id list, Key key, Id near, Id far) {
    const std::string name = dot_unescape(graph_.value(list, key));
    if (name.empty() || graph_.word(graph_.attributes, Key::kCompound) != "true") return kNone;
    Id cluster = graph_.nodes[near].subgraph;
    while (cluster != kNone && graph_.subgraphs[cluster].name != name)
      cluster = graph_.subgraphs[cluster].parent;
    return graph_.is_within(graph_.nodes[far].subgraph, cluster) ? kNone : cluster;
  }

  /// A line without a head ties a note to something, or leads to a bend from which an arrow goes on.
  void join_headless_lines() {
    if (headless_.empty()) return;
    std::vector<Use> uses(graph_.nodes.size());
    std::vector<Id> onward(graph_.nodes.size());
    for (Id index = 0; index < drawing_.arrows.size(); ++index) {
      ++uses[drawing_.arrows[index].to].in;
      ++uses[drawing_.arrows[index].from].out;
      onward[drawing_.arrows[index].from] = index;
    }
    const auto is_unseen = [this](Id node) {
      return is_invisible(graph_, graph_.nodes[node].attributes) ||
             is_dot(graph_, graph_.nodes[node].attributes);
    };
    const auto is_alone = [&](Id node) { return uses[node].in + uses[node].out == 0; };
    const auto is_note = [&](Id node, Id other) {
      const auto is_sheet = [this](Id each) {
        return graph_.word(graph_.nodes[each].attributes, Key::kShape) == "note";
      };
      return is_alone(node) && (is_sheet(node) || (!is_alone(other) && !is_sheet(other)));
    };
    for (const Arrow& line : headless_) {
      if (!is_labelled(line) && is_unseen(line.from) && is_alone(line.from) && !is_unseen(line.to) &&
          !is_note(line.to, line.from)) {
        drawing_.arrows.push_back(line);  // from the start
      } else if (!is_labelled(line) && (is_note(line.to, line.from) || is_note(line.from, line.to))) {
        drawing_.roles[is_note(line.to, line.from) ? line.to : line.from] = Role::kNothing;
      } else if (is_unseen(line.to) && uses[line.to].in == 0 && uses[line.to].out == 1) {
        Arrow rest = drawing_.arrows[onward[line.to]];
        if (is_labelled(line) && is_labelled(rest))
          fail(line_of(line), "both parts of this bent arrow have a label; keep one");
        rest.from = line.from;
        rest.from_cluster = line.from_cluster;
        if (is_labelled(line))
          std::tie(rest.edge, rest.label, rest.spelled_out) =
              std::tie(line.edge, line.label, line.spelled_out);
        drawing_.arrows.push_back(rest);
        drawing_.roles[line.to] = Role::kNothing;
      } else {
        fail(line_of(line),
             "this edge has no arrowhead, so it may be a transition or mere layout; give it dir=forward or "
             "dir=both and a head, or style=invis");
      }
    }
    std::erase_if(drawing_.arrows,
                  [this](const Arrow& arrow) { return drawing_.roles[arrow.from] == Role::kNothing; });
  }

  void count(const Arrow& arrow) {
    ++uses_[arrow.to].in;
    ++uses_[arrow.from].out;
    if (is_labelled(arrow) || arrow.from_cluster != kNone) ++uses_[arrow.from].labelled_out;
  }

  [[nodiscard]] bool has_frame(Id cluster) const {
    const Id list = graph_.subgraphs[cluster].attributes;
    return graph_.is_cluster(cluster) && !is_invisible(graph_, list) &&
           graph_.word(list, Key::kPeripheries) != "0" && !is_clear(graph_.word(list, Key::kColor));
  }

  /// An edge cannot end at a cluster, so a node stands in: an unseen one inside it, or one of its name.
  void find_clusters() {
    for (Id cluster = 0; cluster < graph_.subgraphs.size(); ++cluster) {
      const std::string name = cluster_name(graph_.subgraphs[cluster]);
      const Id node = graph_.is_cluster(cluster) ? graph_.names.find(name) : kNone;
      if (node == kNone || drawing_.roles[node] != Role::kState) continue;
      const Id list = graph_.nodes[node].attributes;
      const std::vector<std::string> title = shown_lines(graph_, graph_.subgraphs[cluster].attributes);
      if (!graph_.is_within(graph_.nodes[node].subgraph, cluster)) {
        const bool titled = !title.empty() && (title[0] == name || title[0] == "Substates of");
        if (titled || !parse_integer(name)) drawing_.stands_for[node] = cluster;
      } else if (is_invisible(graph_, list) || is_dot(graph_, list)) {
        drawing_.stands_for[node] = cluster;
        drawing_.roles[node] = Role::kAnchor;
      }
    }
    for (Id node = 0; node < graph_.nodes.size(); ++node) {
      const Id list = graph_.nodes[node].attributes;
      const bool unseen =
          is_invisible(graph_, list) || (has_no_outline(graph_, list) && has_blank_label(graph_, list));
      if (drawing_.roles[node] != Role::kState || uses_[node].in + uses_[node].labelled_out == 0) continue;
      Id cluster = graph_.nodes[node].subgraph;
      while (cluster != kNone && !has_frame(cluster)) cluster = graph_.subgraphs[cluster].parent;
      if (cluster == kNone || !(unseen || (is_dot(graph_, list) && uses_[node].in > 0 &&
                                           uses_[node].out == 1 && uses_[node].labelled_out == 0)))
        continue;
      drawing_.stands_for[node] = cluster;
      drawing_.roles[node] = Role::kAnchor;
    }
  }

  [[nodiscard]] Role role_of(Id node) const {
    const Id list = graph_.nodes[node].attributes;
    const Use& use = uses_[node];
    const std::string& name = graph_.names[node];
    if (graph_.word(list, Key::kState) == "true") return Role::kState;
    if (lower(name).starts_with("__start")) return Role::kStart;
    if (name.starts_with("cluster_") && name.ends_with("-init")) return Role::kStart;
    const bool bare = has_no_outline(graph_, list);
    const bool unseen =
        is_dot(graph_, list) || is_invisible(graph_, list) || (bare && has_blank_label(graph_, list));
    if (use.in + use.out == 0)
      return bare || unseen || graph_.word(list, Key::kShape) == "note" ? Role::kNothing : Role::kState;
    // With several labelled arrows, a dot is a state in which an input is awaited.
    if (use.in == 0 && ((unseen && use.out == 1) || ((bare || unseen) && use.labelled_out == 0)))
      return Role::kStart;
    return unseen && use.out == 0 && drawing_.writer != Writer::kRagel ? Role::kEnd : Role::kState;
  }

  void mark_starts() {
    // Ragel also points at the machines to which only an action can jump.
    std::erase_if(drawing_.arrows, [this](const Arrow& arrow) {
      return drawing_.writer == Writer::kRagel && drawing_.roles[arrow.from] == Role::kStart &&
             graph_.names[arrow.from] != "ENTRY";
    });
    for (Arrow& arrow : drawing_.arrows) {
      if (drawing_.roles[arrow.to] == Role::kStart)
        fail(line_of(arrow), fmt::format("this edge leads to {}, which marks the initial state",
                                         excerpt(graph_.names[arrow.to])));
      const Role role = drawing_.roles[arrow.from];
      const Id cluster = drawing_.stands_for[arrow.from];
      arrow.starts =
          role == Role::kStart || (role == Role::kAnchor && !is_labelled(arrow) && arrow.to != arrow.from &&
                                   !is_invisible(graph_, graph_.nodes[arrow.from].attributes) &&
                                   graph_.is_within(graph_.nodes[arrow.to].subgraph, cluster));
      if (role == Role::kAnchor && !arrow.starts) arrow.from_cluster = cluster;
      if (drawing_.roles[arrow.to] == Role::kAnchor) arrow.to_cluster = drawing_.stands_for[arrow.to];
      if (!arrow.starts || arrow.label == 0 || !is_labelled(arrow) ||
          drawing_.writer == Writer::kStateMachineCat)
        continue;
      const std::string text = join(texts_[std::exchange(arrow.label, 0)].lines, " ");
      if (drawing_.writer == Writer::kRagel || lower(text) == "start" ||
          lower(graph_.names[arrow.from]).starts_with("__start"))
        continue;
      note(line_of(arrow),
           fmt::format(
               "this edge marks the initial state, so {} is no input; if it is one, give {} state=true",
               excerpt(text), dot_name(graph_.names[arrow.from])));
    }
  }

  [[nodiscard]] LabelRules rules() const {
    using Slashes = LabelRules::Slashes;
    const Writer writer = drawing_.writer;
    LabelRules rules;
    rules.guard_last = writer == Writer::kStatelessGo || writer == Writer::kStatelessNet;
    if (writer == Writer::kRagel || writer == Writer::kPythonStateMachine3 || rules.guard_last)
      rules.slashes = Slashes::kSpaced;
    if (writer == Writer::kStateMachineCat || drawing_.kind == "mealy") rules.slashes = Slashes::kOutputs;
    if (drawing_.kind == "acceptor" || drawing_.kind == "moore") rules.slashes = Slashes::kNames;
    if (writer == Writer::kRagel) rules.between_inputs = ", ";
    if (writer == Writer::kPythonStateMachine2) rules.between_inputs = " ";
    return rules;
  }

  void read_labels() {
    std::vector<bool> shown(texts_.size());
    for (const Arrow& arrow : drawing_.arrows) shown[arrow.label] = true;
    for (Id label = 0; label < texts_.size(); ++label) {
      if (!shown[label]) texts_[label].lines.clear();
    }
    drawing_.labels = split_labels(texts_, rules(), model_);
    for (Arrow& arrow : drawing_.arrows) {
      if (!arrow.spelled_out) continue;
      const Id list = graph_.edges[arrow.edge].attributes;
      LabelPart part{dot_unescape(graph_.value(list, Key::kInput))};
      if (graph_.find(list, Key::kOutput) != nullptr)
        part.output = dot_unescape(graph_.value(list, Key::kOutput));
      arrow.label = static_cast<Id>(drawing_.labels.size());
      drawing_.labels.push_back({std::move(part)});
    }
  }

  /// Where steps have outputs no edge is silent, so a bare one from a node with no other can only be the
  /// start.
  void find_named_start() {
    if (!drawing_.has_outputs() || drawing_.kind == "chart" || drawing_.writer != Writer::kUnknown ||
        std::ranges::any_of(drawing_.arrows, &Arrow::starts))
      return;
    for (Arrow& arrow : drawing_.arrows) {
      if (is_labelled(arrow) || uses_[arrow.from].in > 0 || uses_[arrow.from].out > 1 ||
          drawing_.stands_for[arrow.from] != kNone)
        continue;
      drawing_.roles[arrow.from] = Role::kStart;
      arrow.starts = true;
      return;
    }
  }

  void note_merged_edges() {
    std::set<std::pair<Id, Id>> seen;
    for (const DotGraph::Edge& edge : graph_.edges) {
      if (seen.emplace(edge.from, edge.to).second) continue;
      return note(edge.line,
                  "every edge is read, though Graphviz draws only the last between two nodes of a strict "
                  "graph; remove \"strict\" to see them all");
    }
  }

  static constexpr std::array kTexts{Key::kLabel, Key::kXLabel, Key::kTailLabel, Key::kHeadLabel};

  const DotGraph& graph_;
  Model& model_;
  DotDrawing drawing_;
  std::vector<Use> uses_;  // by node
  std::vector<Arrow> headless_;
  std::vector<EdgeText> texts_{1};  // the first is blank
  std::map<std::array<Id, kTexts.size() + 1>, Id> label_ids_;
  bool noted_second_text_ = false;
};

}  // namespace

bool DotDrawing::has_outputs() const {
  return std::ranges::any_of(labels, [](const LabelParts& parts) {
    return std::ranges::any_of(parts, [](const LabelPart& part) { return part.output.has_value(); });
  });
}

DotDrawing dot_drawing(const DotGraph& graph, Model& model) { return Onlooker(graph, model).look(); }

std::string cluster_name(const DotGraph::Subgraph& cluster) {
  const std::string start = lower(cluster.name.substr(0, 8));
  return cluster.name.substr(start == "cluster_" ? 8 : start.starts_with("cluster") ? 7 : 0);
}

bool take_internal_mark(std::string& input, Writer writer) {
  const auto take = [&](std::string_view mark) {
    const std::size_t at = input.find(mark);
    if (at != std::string::npos) input.erase(at, mark.size());
    return at != std::string::npos;
  };
  if (writer == Writer::kPyTransitions) return take(" [internal]");
  return writer == Writer::kStatelessGo && !take("🔄 ") && (take("🔒 ") || take("🚫 "));
}

bool is_accepting(const DotGraph& graph, const DotDrawing& drawing, Id node) {
  const Id list = graph.nodes[node].attributes;
  const std::string_view type = graph.value(list, Key::kClass);
  if (type.starts_with("state "))
    return type.starts_with("state final") || type.starts_with("state terminate");
  return graph.word(list, Key::kShape) == "doublecircle" || drawing.roles[node] == Role::kEnd ||
         (drawing.writer == Writer::kRagel && graph.names[node].starts_with("eof_")) ||
         (graph.word(list, Key::kPeripheries) == "2" && !is_current(graph, list));
}

Id guess_initial(const DotGraph& graph, const DotDrawing& drawing, bool only_red, Model& model) {
  std::vector<bool> has_way_out(graph.nodes.size());
  for (const DotDrawing::Arrow& arrow : drawing.arrows) has_way_out[arrow.from] = true;
  std::vector<Id> red;
  Id first = kNone;
  bool has_moved = false;  // pytransitions then shows the state before in azure
  for (Id node = 0; node < graph.nodes.size(); ++node) {
    if (drawing.roles[node] != Role::kState) continue;
    const Id list = graph.nodes[node].attributes;
    if (first == kNone || (has_way_out[node] && !has_way_out[first])) first = node;
    if (graph.word(list, Key::kColor) == "red") red.push_back(node);
    has_moved = has_moved ||
                (drawing.writer == Writer::kPyTransitions && graph.word(list, Key::kFillColor) == "azure");
  }
  const bool by_color = red.size() == 1 && !has_moved && drawing.writer != Writer::kStateMachineCat;
  if (only_red && !by_color) return kNone;
  const Id node = by_color ? red[0] : first;
  model.notes.push_back(fmt::format("{}:{}: no edge comes from __start, so the initial state is {}, {}",
                                    model.file, graph.nodes[node].line, printable(graph.names[node]),
                                    by_color ? "the red one" : "the first in the file that has a way out"));
  return node;
}

}  // namespace misstep
