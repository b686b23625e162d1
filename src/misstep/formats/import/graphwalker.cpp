#include "misstep/formats/import/graphwalker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "misstep/base/text.hpp"
#include "misstep/formats/import/chart_scripts.hpp"
#include "misstep/statechart/chart_model.hpp"
#include "misstep/statechart/script_words.hpp"

namespace misstep::import {
namespace {

using Element = WalkerGraph::Element;
using Script = WalkerGraph::Script;

constexpr std::string_view kGlobal = "global.";

/// Keeps apart the variables of one name in several graphs.
class Scopes {
 public:
  explicit Scopes(std::span<const WalkerGraph> graphs) : graphs_(graphs) {}

  // As in GraphWalker, a script that mentions `global.` runs in the global scope as a whole.
  std::string scoped(const Script& script, std::size_t graph) {
    const std::size_t scope = script.text.find(kGlobal) != std::string::npos ? graphs_.size() : graph;
    return with_names_changed(replace_all(script.text, kGlobal, ""), [&](std::string_view name) {
      return is_javascript_word(name) ? std::string(name) : renamed(std::string(name), scope);
    });
  }

  void add_actions(const std::vector<Script>& scripts, std::size_t graph, Statechart::Actions& actions) {
    for (const Script& script : scripts) {
      if (script_words(script.text).empty()) continue;
      actions.push_back({.kind = Statechart::Action::Kind::kScript,
                         .text = scoped(script, graph),
                         .line = script.where.line});
    }
  }

 private:
  std::string renamed(const std::string& name, std::size_t scope) {
    const auto [known, is_new] = renamed_.emplace(std::pair(scope, name), name);
    if (is_new && !taken_.insert(name).second) {
      std::string suffix = scope == graphs_.size() ? "global" : graphs_[scope].name;
      std::erase_if(suffix, [](char c) { return !is_word(c); });
      for (known->second += "_" + suffix; !taken_.insert(known->second).second;) known->second += '_';
    }
    return known->second;
  }

  std::span<const WalkerGraph> graphs_;
  std::map<std::pair<std::size_t, std::string>, std::string> renamed_;
  std::set<std::string> taken_;
};

class Joiner {
 public:
  Joiner(std::span<const WalkerGraph> graphs, const std::string& file)
      : graphs_(graphs), scopes_(graphs), vertices_(graphs.size()), chart_{.file = file} {}

  Model run() {
    for (std::size_t graph = 0; graph < graphs_.size(); ++graph) {
      scopes_.add_actions(graphs_[graph].actions, graph, chart_.setup);
      for (const Element& vertex : graphs_[graph].vertices) {
        if (!vertex.shared.empty() && !vertex.blocked) shared_[vertex.shared].graphs.insert(graph);
      }
    }
    for (std::size_t graph = 0; graph < graphs_.size(); ++graph) {
      for (const Element& vertex : graphs_[graph].vertices) add_vertex(vertex, graph);
    }
    for (std::size_t graph = 0; graph < graphs_.size(); ++graph) {
      for (const Element& edge : graphs_[graph].edges) add_edge(edge, graph, false);
    }
    if (names_.empty()) throw InputError({chart_.file}, "the model has no vertices");
    const State start = find_start();
    chart_.nodes[Statechart::kRoot].initial = start;
    understand_scripts(chart_, notes_);
    return model_of_statechart(std::move(chart_), std::move(notes_));
  }

 private:
  struct Vertex {
    State state = kNone;  // none if it is blocked
  };
  struct Shared {
    std::set<std::size_t> graphs;
    State state = kNone;
  };

  State add_state(const std::string& name, std::size_t line) {
    std::string unique;
    do {
      const int use = ++uses_[name];
      unique = use == 1 && !name.empty() ? name : fmt::format("{}#{}", name, use);
    } while (!names_.insert(unique).second);
    return chart_.add({.name = unique, .line = line, .parent = Statechart::kRoot});
  }

  void add_vertex(const Element& vertex, std::size_t graph) {
    const auto [entry, is_new] = vertices_[graph].emplace(vertex.id, Vertex{});
    if (!is_new)
      throw InputError(vertex.where, fmt::format("a second vertex has the id {}", excerpt(vertex.id)));
    if (vertex.blocked)
      return add_note(notes_, vertex.where,
                      excerpt(vertex.name) + " is BLOCKED, and left out with its edges");
    Shared& shared = shared_[vertex.shared];
    Statechart::Actions actions;
    scopes_.add_actions(vertex.actions, graph, actions);
    if (shared.graphs.size() < 2) {
      entry->second.state = add_state(vertex.name, vertex.where.line);
      chart_.nodes.back().entry = std::move(actions);
      return;
    }
    if (!actions.empty())
      throw InputError(vertex.where, "cannot honour actions on a shared state; move them to its edges");
    if (shared.state == kNone)
      shared.state = add_state(vertex.name.empty() ? vertex.shared : vertex.name, vertex.where.line);
    entry->second.state = shared.state;
    if (const std::string& name = chart_.nodes[shared.state].name;
        !vertex.name.empty() && vertex.name != vertex_name(name)) {
      add_note(notes_, vertex.where,
               fmt::format("{} shares a state with {}, and goes by that name", excerpt(vertex.name),
                           excerpt(name)));
    }
  }

  const Vertex& vertex_of(const Element& edge, const std::string& id, std::size_t graph) const {
    const auto found = vertices_[graph].find(id);
    if (found != vertices_[graph].end()) return found->second;
    throw InputError(edge.where, id.empty() ? "this edge has no target"
                                            : fmt::format("no vertex has the id {}", excerpt(id)));
  }

  void add_edge(const Element& edge, std::size_t graph, bool from_start) {
    if (edge.blocked) return add_note(notes_, edge.where, excerpt(edge.name) + " is BLOCKED, and left out");
    const Vertex& target = vertex_of(edge, edge.target, graph);
    from_start = from_start || edge.source.empty();
    if (from_start && start_ == kNone) start_ = add_state("Start", edge.where.line);
    const State from = from_start ? start_ : vertex_of(edge, edge.source, graph).state;
    if (from == kNone || target.state == kNone) return;
    Statechart::Arrow arrow{
        .from = from,
        .to = {target.state},
        .line = edge.where.line,
        .event = edge.name.empty() ? std::string(kSilentEvent) : edge.name,
        .guard = script_words(edge.guard.text).empty() ? "" : scopes_.scoped(edge.guard, graph),
        .unlabelled = edge.name.empty()};
    scopes_.add_actions(edge.actions, graph, arrow.actions);
    if (!from_start) numbers_.emplace(&edge, static_cast<Id>(chart_.arrows.size()));
    chart_.arrows.push_back(std::move(arrow));
  }

  State start_at(const Element& edge, std::size_t graph) {
    const State source = edge.source.empty() ? kNone : vertex_of(edge, edge.source, graph).state;
    if (std::ranges::count(chart_.arrows, source, &Statechart::Arrow::from) == 1 &&
        chart_.nodes[source].entry.empty())
      return source;
    if (edge.source.empty()) return start_;
    const auto drawn = numbers_.find(&edge);
    add_edge(edge, graph, true);
    if (drawn != numbers_.end()) chart_.arrows.back().copy_of = drawn->second;
    return start_;
  }

  State find_start() {
    for (std::size_t graph = 0; graph < graphs_.size(); ++graph) {
      const std::string& id = graphs_[graph].start;
      if (id.empty()) continue;
      if (const auto found = vertices_[graph].find(id);
          found != vertices_[graph].end() && found->second.state != kNone) {
        return found->second.state;
      }
      for (const Element& edge : graphs_[graph].edges) {
        if (edge.id == id && !edge.blocked) return start_at(edge, graph);
      }
    }
    if (start_ != kNone) return start_;
    add_note(notes_, chart_.where(chart_.nodes[1].line),
             fmt::format("no start element is given, so the first vertex is taken: {}",
                         excerpt(chart_.nodes[1].name)));
    return 1;
  }

  std::span<const WalkerGraph> graphs_;
  Scopes scopes_;
  std::vector<std::unordered_map<std::string, Vertex>> vertices_;  // by graph and id
  std::map<std::string, Shared> shared_;
  std::unordered_map<std::string, int> uses_;
  std::unordered_map<const Element*, Id> numbers_;  // of the arrows
  std::set<std::string> names_;
  Statechart chart_;
  std::vector<std::string> notes_;
  State start_ = kNone;
};

}  // namespace

Model join_graphs(std::span<const WalkerGraph> graphs, const std::string& file) {
  return Joiner(graphs, file).run();
}

std::string_view vertex_name(std::string_view state) {
  const std::size_t mark = state.rfind('#');
  return mark != std::string_view::npos && parse_integer(state.substr(mark + 1)) ? state.substr(0, mark)
                                                                                 : state;
}

}  // namespace misstep::import
