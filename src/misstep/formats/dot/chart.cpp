#include "misstep/formats/dot/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/diagram/builder.hpp"
#include "misstep/formats/diagram/label_text.hpp"
#include "misstep/formats/dot/text.hpp"

namespace misstep {
namespace {

using Key = DotGraph::Key;
using Role = DotDrawing::Role;
using Writer = DotDrawing::Writer;
using NodeKind = Statechart::Node::Kind;

/// What the label of a state or a cluster says below its name, as a diagram's descriptions have it.
std::vector<std::string> activities(const DotGraph& graph, Id list, Writer writer) {
  const DotGraph::Attribute* const label = graph.find(list, Key::kLabel);
  if (label == nullptr) return {};
  std::string text = graph.values[label->value];
  if (graph.word(list, Key::kShape).ends_with("record") && !label->html) {
    text = replace_all(text, "|", "\n");
    std::erase_if(text, [](char c) { return c == '{' || c == '}'; });
  }
  const std::vector<std::string> lines = shown_lines(text, label->html);
  std::vector<std::string> found;
  std::string heading;  // pytransitions lists actions under "- enter:"
  for (std::size_t at = 1; at < lines.size(); ++at) {
    const std::string& line = lines[at];
    const std::size_t slash = line.find('/');
    const std::string word = lower(trim(std::string_view(line).substr(0, line.find_first_of("/:"))));
    if (line.starts_with("- ")) {
      heading = word == "- enter" ? "entry / " : word == "- exit" ? "exit / " : "";
    } else if (line.starts_with("+ ") && !heading.empty()) {
      found.push_back(heading + line.substr(2));
    } else if (word.size() < line.size() && (word == "entry" || word == "enter" || word == "exit")) {
      found.push_back(line);
    } else if (slash != std::string::npos &&
               (writer == Writer::kPythonStateMachine2 || writer == Writer::kPythonStateMachine3)) {
      found.push_back("internal: " + line);
    }
  }
  return found;
}

NodeKind kind_of(const DotGraph& graph, Id node, Writer writer) {
  const Id list = graph.nodes[node].attributes;
  if (writer == Writer::kStatelessNet && graph.word(list, Key::kShape) == "diamond") return NodeKind::kChoice;
  if (writer == Writer::kPythonStateMachine3 && graph.word(list, Key::kShape) == "circle") {
    const std::string_view label = graph.value(list, Key::kLabel);
    if (label == "H" || label == "H*")
      return label == "H" ? NodeKind::kShallowHistory : NodeKind::kDeepHistory;
  }
  static const std::map<std::string_view, NodeKind> kClasses{{"history", NodeKind::kShallowHistory},
                                                             {"deephistory", NodeKind::kDeepHistory},
                                                             {"choice", NodeKind::kChoice},
                                                             {"junction", NodeKind::kChoice},
                                                             {"fork", NodeKind::kFork},
                                                             {"forkjoin", NodeKind::kFork},
                                                             {"join", NodeKind::kFork}};
  const std::vector<std::string_view> words = split_words(graph.value(list, Key::kClass));
  const auto known = words.size() > 1 && words[0] == "state" ? kClasses.find(words[1]) : kClasses.end();
  return known == kClasses.end() ? NodeKind::kState : known->second;
}

class DotChartReader {
 public:
  DotChartReader(const DotGraph& graph, const DotDrawing& drawing, Model& model)
      : graph_(graph),
        drawing_(drawing),
        model_(model),
        clusters_(graph.subgraphs.size()),
        node_of_(graph.nodes.size(), kNone) {}

  std::optional<Diagram> read() {
    if (!drawing_.kind.empty() && drawing_.kind != "chart") return std::nullopt;
    find_parents();
    if (!is_chart()) return std::nullopt;
    chart().file = model_.file;
    add_nodes();
    for (const Arrow& arrow : drawing_.arrows) add_arrows(arrow);
    const bool has_start = chart().nodes[Statechart::kRoot].initial != kNone;
    if (const Id node = has_start ? kNone : guess_initial(graph_, drawing_, true, model_); node != kNone) {
      chart().arrows.push_back({.from = start_of(Statechart::kRoot, graph_.nodes[node].line),
                                .to = {node_of_[node]},
                                .line = graph_.nodes[node].line});
    }
    complete_diagram(diagram_, model_);
    return std::move(diagram_);
  }

 private:
  using Arrow = DotDrawing::Arrow;

  struct Cluster {
    bool is_parent = false;
    bool has_start = false;
    Id namesake = kNone;  // the node that stands for it
    Id node = kNone;      // in the chart
    Id rest = kNone;      // in the chart: where an arrow to it ends
  };

  Statechart& chart() { return diagram_.chart; }

  /// The cluster that a start arrow starts: the innermost that holds both its ends.
  [[nodiscard]] Id started_by(const Arrow& arrow) const {
    if (lower(graph_.names[arrow.from]).starts_with("__start")) return kNone;
    if (drawing_.roles[arrow.from] == Role::kAnchor) return drawing_.stands_for[arrow.from];
    Id cluster = graph_.nodes[arrow.from].subgraph;
    while (cluster != kNone &&
           (!graph_.is_cluster(cluster) || graph_.subgraphs[cluster].name.starts_with("cluster___atomic") ||
            !graph_.is_within(graph_.nodes[arrow.to].subgraph, cluster)))
      cluster = graph_.subgraphs[cluster].parent;
    return cluster;
  }

  void find_parents() {
    bool has_outer_start = false;
    for (const Arrow& arrow : drawing_.arrows) {
      if (arrow.from_cluster != kNone) clusters_[arrow.from_cluster].is_parent = true;
      if (arrow.to_cluster != kNone && drawing_.roles[arrow.to] == Role::kAnchor)
        clusters_[arrow.to_cluster].is_parent = true;
      if (!arrow.starts) continue;
      const Id cluster = started_by(arrow);
      (cluster == kNone ? has_outer_start : clusters_[cluster].has_start) = true;
    }
    for (const Arrow& arrow : drawing_.arrows) {
      if (arrow.to_cluster != kNone && clusters_[arrow.to_cluster].has_start)
        clusters_[arrow.to_cluster].is_parent = true;
    }
    for (Id node = 0; node < graph_.nodes.size(); ++node) {
      const Id cluster = drawing_.stands_for[node];
      if (cluster == kNone || graph_.names[node] != cluster_name(graph_.subgraphs[cluster])) continue;
      clusters_[cluster].namesake = node;
      clusters_[cluster].is_parent = true;
    }
    for (Id cluster = 0; cluster < clusters_.size(); ++cluster) {
      if (graph_.is_cluster(cluster) &&
          !activities(graph_, graph_.subgraphs[cluster].attributes, drawing_.writer).empty())
        clusters_[cluster].is_parent = true;
    }
    // A frame around a whole machine and its start is no state.
    const bool nested = has_outer_start || std::ranges::any_of(clusters_, &Cluster::is_parent);
    for (Cluster& cluster : clusters_) cluster.is_parent = cluster.is_parent || (nested && cluster.has_start);
    // What holds only regions is a parent, though no arrow touches it.
    for (Id cluster = static_cast<Id>(clusters_.size()); cluster-- > 0;) {
      const Id outer = graph_.subgraphs[cluster].parent;
      if (outer != kNone && graph_.is_cluster(outer) && is_region(cluster)) clusters_[outer].is_parent = true;
    }
  }

  [[nodiscard]] bool is_region(Id cluster) const {
    const std::string style = graph_.word(graph_.subgraphs[cluster].attributes, Key::kStyle);
    return clusters_[cluster].is_parent && drawing_.writer != Writer::kStatelessGo &&
           (style.find("dashed") != std::string::npos || style.find("dotted") != std::string::npos);
  }

  [[nodiscard]] bool is_chart() const {
    if (drawing_.kind == "chart" || drawing_.writer == Writer::kStateMachineCat ||
        std::ranges::any_of(clusters_, &Cluster::is_parent))
      return true;
    for (Id node = 0; node < graph_.nodes.size(); ++node) {
      if (drawing_.roles[node] == Role::kState &&
          (kind_of(graph_, node, drawing_.writer) != NodeKind::kState ||
           !activities(graph_, graph_.nodes[node].attributes, drawing_.writer).empty()))
        return true;
    }
    return false;
  }

  [[nodiscard]] Id parent_in(Id subgraph) const {
    while (subgraph != kNone && !clusters_[subgraph].is_parent) subgraph = graph_.subgraphs[subgraph].parent;
    return subgraph == kNone ? Statechart::kRoot : clusters_[subgraph].node;
  }

  void refuse_flat_attributes(Id list, std::size_t line) const {
    constexpr std::array kFlat{std::pair{Key::kPush, "push"}, std::pair{Key::kPop, "pop"},
                               std::pair{Key::kCost, "cost"}, std::pair{Key::kModule, "module"},
                               std::pair{Key::kMsc, "msc"}};
    for (const auto& [key, name] : kFlat) {
      if (graph_.value(list, key).empty()) continue;
      throw InputError({model_.file, line},
                       fmt::format("cannot honour {} in a chart; if the clusters and the states' labels are "
                                   "only for the eye, write kind=mealy or kind=acceptor in the graph",
                                   name));
    }
  }

  void describe(Id node, Id list, std::size_t line) {
    for (const std::string& text : activities(graph_, list, drawing_.writer))
      diagram_.descriptions.push_back({node, {keep_entities(text), line}});
  }

  void add_parent(Id id) {
    const DotGraph::Subgraph& drawn = graph_.subgraphs[id];
    Cluster& cluster = clusters_[id];
    const std::vector<std::string> title = shown_lines(graph_, drawn.attributes);
    std::string name = cluster_name(drawn);
    if (cluster.namesake == kNone && !title.empty() && (name.empty() || parse_integer(name))) name = title[0];
    cluster.node = cluster.rest =
        chart().add({.name = name, .line = drawn.line, .parent = parent_in(drawn.parent)});
    describe(cluster.node, drawn.attributes, drawn.line);
  }

  /// Regions are framed by dashes, and their parent has no start.
  void find_regions() {
    std::vector<Id> children(chart().nodes.size());
    for (Id node = 1; node < chart().nodes.size(); ++node)
      children[chart().nodes[node].parent] += chart().nodes[node].is_pseudo() ? 0 : 1;
    std::vector<Id> regions(chart().nodes.size());
    for (Id id = 0; id < clusters_.size(); ++id) {
      if (is_region(id)) ++regions[chart().nodes[clusters_[id].node].parent];
    }
    for (Id id = 0; id < clusters_.size(); ++id) {
      const Cluster& cluster = clusters_[id];
      if (!cluster.is_parent || cluster.has_start) continue;
      const Id list = graph_.subgraphs[id].attributes;
      const std::vector<std::string> title = shown_lines(graph_, list);
      const bool said = graph_.value(list, Key::kClass).starts_with("state parallel") ||
                        (!title.empty() && title[0].ends_with("☷"));
      const bool framed = drawing_.writer == Writer::kPyTransitions
                              ? regions[cluster.node] > 0
                              : regions[cluster.node] > 1 && regions[cluster.node] == children[cluster.node];
      if (said || framed) chart().nodes[cluster.node].kind = NodeKind::kParallel;
    }
  }

  /// In Stateless and pytransitions, a parent without a start can be the machine's state itself.
  void add_resting_places() {
    std::vector<bool> is_target(graph_.nodes.size());
    for (const Arrow& arrow : drawing_.arrows)
      is_target[arrow.to] = is_target[arrow.to] || arrow.from != arrow.to;
    for (Id id = 0; id < clusters_.size(); ++id) {
      Cluster& cluster = clusters_[id];
      if (cluster.namesake == kNone || !is_target[cluster.namesake] || cluster.has_start ||
          chart().nodes[cluster.node].kind == NodeKind::kParallel ||
          (drawing_.roles[cluster.namesake] == Role::kAnchor && drawing_.writer != Writer::kPyTransitions))
        continue;
      const std::string name = std::exchange(chart().nodes[cluster.node].name, graph_.subgraphs[id].name);
      cluster.rest =
          chart().add({.name = name, .line = graph_.nodes[cluster.namesake].line, .parent = cluster.node});
      chart().nodes[cluster.node].initial = cluster.rest;
    }
  }

  void add_nodes() {
    for (Id id = 0; id < clusters_.size(); ++id) {
      if (clusters_[id].is_parent) add_parent(id);
    }
    for (Id node = 0; node < graph_.nodes.size(); ++node) {
      const DotGraph::Node& drawn = graph_.nodes[node];
      if (drawing_.roles[node] != Role::kState && drawing_.roles[node] != Role::kEnd) continue;
      refuse_flat_attributes(drawn.attributes, drawn.line);
      const Id cluster = drawing_.stands_for[node];
      const Id id = cluster != kNone ? clusters_[cluster].node
                                     : chart().add({.name = graph_.names[node],
                                                    .line = drawn.line,
                                                    .parent = parent_in(drawn.subgraph),
                                                    .kind = kind_of(graph_, node, drawing_.writer)});
      chart().nodes[id].ends = is_accepting(graph_, drawing_, node);
      describe(node_of_[node] = id, drawn.attributes, drawn.line);
    }
    find_regions();
    add_resting_places();
  }

  Id start_of(Id parent, std::size_t line) {
    if (chart().nodes[parent].initial == kNone) {
      const Id start =
          chart().add({.name = "[*]", .line = line, .parent = parent, .kind = NodeKind::kInitial});
      chart().nodes[parent].initial = start;
    }
    return chart().nodes[parent].initial;
  }

  Id source_of(const Arrow& arrow) {
    if (arrow.starts) return start_of(parent_in(started_by(arrow)), graph_.edges[arrow.edge].line);
    return arrow.from_cluster != kNone ? clusters_[arrow.from_cluster].node : node_of_[arrow.from];
  }

  /// An arrow that stops at a border without a start goes on to the state at which it was aimed.
  [[nodiscard]] Id target_of(const Arrow& arrow) const {
    if (const Id cluster = drawing_.stands_for[arrow.to]; cluster != kNone) return clusters_[cluster].rest;
    if (arrow.to_cluster == kNone || !clusters_[arrow.to_cluster].is_parent) return node_of_[arrow.to];
    const Cluster& cluster = clusters_[arrow.to_cluster];
    return cluster.has_start || diagram_.chart.nodes[cluster.node].kind == NodeKind::kParallel
               ? cluster.node
               : node_of_[arrow.to];
  }

  [[nodiscard]] std::string label_of(const LabelPart& part, Id list) const {
    std::string label =
        is_silent_label(part.input) ? "" : replace_all(keep_entities(part.input), "/", "#47;");
    const std::string guard = dot_unescape(trim(graph_.value(list, Key::kGuard)));
    if (!guard.empty()) label += " [" + guard + "]";
    std::vector<std::string> actions;
    if (part.output) actions.push_back(keep_entities(*part.output));
    if (const std::string update = dot_unescape(trim(graph_.value(list, Key::kDo))); !update.empty())
      actions.push_back(update);
    return actions.empty() ? label : label + " / " + join(actions, "; ");
  }

  void add_arrows(const Arrow& drawn) {
    const DotGraph::Edge& edge = graph_.edges[drawn.edge];
    refuse_flat_attributes(edge.attributes, edge.line);
    // Stateless draws the start of a state without substates, too.
    if (drawn.starts && started_by(drawn) == kNone && graph_.names[drawn.from].ends_with("-init")) return;
    const Id from = source_of(drawn);
    const Id to = target_of(drawn);
    const bool marked_internal =
        graph_.value(edge.attributes, Key::kClass).starts_with("transition internal");
    for (LabelPart part : drawing_.labels[drawn.label]) {
      const bool loop = drawn.from == drawn.to;
      const bool internal = loop && (take_internal_mark(part.input, drawing_.writer) || marked_internal ||
                                     drawing_.writer == Writer::kStatelessNet);
      // Stateless repeats the event on the branches of a choice.
      if (drawing_.writer == Writer::kStatelessNet && chart().nodes[from].kind == NodeKind::kChoice)
        part.input.erase(0, part.input.find('['));
      Statechart::Arrow arrow{.from = from, .line = edge.line, .event = label_of(part, edge.attributes)};
      if (!internal) arrow.to = {to};
      arrow.local = !loop && chart().is_within(to, from) &&
                    (marked_internal || drawing_.writer != Writer::kStateMachineCat);
      chart().arrows.push_back(std::move(arrow));
    }
  }

  const DotGraph& graph_;
  const DotDrawing& drawing_;
  Model& model_;
  Diagram diagram_;
  std::vector<Cluster> clusters_;  // by subgraph
  std::vector<Id> node_of_;        // in the chart, by node of the graph
};

}  // namespace

std::optional<Diagram> dot_chart(const DotGraph& graph, const DotDrawing& drawing, Model& model) {
  return DotChartReader(graph, drawing, model).read();
}

}  // namespace misstep
