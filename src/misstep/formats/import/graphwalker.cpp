#include "misstep/formats/import/graphwalker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "misstep/base/text.hpp"
#include "misstep/formats/import/logic.hpp"

namespace misstep::import {
namespace {

using Element = WalkerGraph::Element;
using Script = WalkerGraph::Script;

constexpr std::string_view kGlobal = "global.";

/// Translates the scripts of several graphs, keeping apart their variables of one name.
class Scopes {
 public:
  explicit Scopes(std::span<const WalkerGraph> graphs) : graphs_(graphs) {}

  Tokens guard(const Script& script, std::size_t graph) {
    Tokens tokens = read_expression(local_text(script), Language::kJavaScript, script.where);
    for (std::string& token : tokens) rename(token, script, graph);
    return tokens;
  }

  void add_actions(const std::vector<Script>& scripts, std::size_t graph, Statements& update) {
    for (const Script& script : scripts) {
      for (Statement& statement : read_statements(local_text(script), Language::kJavaScript, script.where)) {
        rename(statement.variable, script, graph);
        for (std::string& token : statement.value) rename(token, script, graph);
        update.push_back(std::move(statement));
      }
    }
  }

 private:
  static std::string local_text(const Script& script) { return replace_all(script.text, kGlobal, ""); }

  // As in GraphWalker, a script that mentions `global.` runs in the global scope as a whole.
  void rename(std::string& token, const Script& script, std::size_t graph) {
    if (!is_variable(token)) return;
    const bool global = script.text.find(kGlobal) != std::string::npos;
    const auto [known, is_new] = renamed_.emplace(std::pair(global ? graphs_.size() : graph, token), token);
    if (is_new && !taken_.insert(token).second) {
      std::string scope = global ? "global" : graphs_[graph].name;
      std::erase_if(scope, [](char c) { return !is_word(c); });
      for (known->second += "_" + scope; !taken_.insert(known->second).second;) known->second += '_';
    }
    token = known->second;
  }

  std::span<const WalkerGraph> graphs_;
  std::map<std::pair<std::size_t, std::string>, std::string> renamed_;
  std::set<std::string> taken_;
};

class Joiner {
 public:
  Joiner(std::span<const WalkerGraph> graphs, const std::string& file)
      : graphs_(graphs),
        scopes_(graphs),
        vertices_(graphs.size()),
        model_{.file = file, .kind = Model::Kind::kAcceptor} {}

  Model run() {
    for (std::size_t graph = 0; graph < graphs_.size(); ++graph) {
      scopes_.add_actions(graphs_[graph].actions, graph, logic_.setup);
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
    if (model_.states.empty()) throw InputError({model_.file}, "the model has no vertices");
    model_.initial = find_start();
    attach(std::move(logic_), model_);
    return std::move(model_);
  }

 private:
  struct Vertex {
    const Element* element = nullptr;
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
    } while (model_.states.find(unique) != kNone);
    return model_.add_state(unique, line);
  }

  void add_vertex(const Element& vertex, std::size_t graph) {
    const auto [entry, is_new] = vertices_[graph].emplace(vertex.id, Vertex{&vertex});
    if (!is_new)
      throw InputError(vertex.where, fmt::format("a second vertex has the id {}", excerpt(vertex.id)));
    if (vertex.blocked)
      return add_note(model_, vertex.where,
                      excerpt(vertex.name) + " is BLOCKED, and left out with its edges");
    Shared& shared = shared_[vertex.shared];
    if (shared.graphs.size() < 2) {
      entry->second.state = add_state(vertex.name, vertex.where.line);
      return;
    }
    Statements update;
    scopes_.add_actions(vertex.actions, graph, update);
    if (!update.empty())
      throw InputError(update[0].where, "cannot honour actions on a shared state; move them to its edges");
    if (shared.state == kNone)
      shared.state = add_state(vertex.name.empty() ? vertex.shared : vertex.name, vertex.where.line);
    entry->second.state = shared.state;
    if (const std::string& name = model_.states[shared.state];
        !vertex.name.empty() && vertex.name != vertex_name(name)) {
      add_note(model_, vertex.where,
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
    if (edge.blocked) return add_note(model_, edge.where, excerpt(edge.name) + " is BLOCKED, and left out");
    const Vertex& target = vertex_of(edge, edge.target, graph);
    from_start = from_start || edge.source.empty();
    if (from_start && start_ == kNone) start_ = add_state("Start", edge.where.line);
    const State from = from_start ? start_ : vertex_of(edge, edge.source, graph).state;
    if (from == kNone || target.state == kNone) return;
    model_.edges.push_back({.from = from,
                            .to = target.state,
                            .input = edge.name.empty() ? kNone : model_.inputs.add(edge.name),
                            .line = static_cast<std::uint32_t>(edge.where.line)});
    Logic::OfEdge logic{.guard = scopes_.guard(edge.guard, graph),
                        .where = edge.guard.text.empty() ? edge.where : edge.guard.where};
    scopes_.add_actions(edge.actions, graph, logic.update);
    scopes_.add_actions(target.element->actions, graph, logic.update);
    logic_.edges.push_back(std::move(logic));
  }

  State start_at(const Element& edge, std::size_t graph) {
    const State source = edge.source.empty() ? kNone : vertex_of(edge, edge.source, graph).state;
    const auto leaves_source = [source](const Model::Edge& other) { return other.from == source; };
    if (std::count_if(model_.edges.begin(), model_.edges.end(), leaves_source) == 1) return source;
    if (!edge.source.empty()) add_edge(edge, graph, true);
    return start_;
  }

  State find_start() {
    for (std::size_t graph = 0; graph < graphs_.size(); ++graph) {
      const std::string& id = graphs_[graph].start;
      if (id.empty()) continue;
      if (const auto found = vertices_[graph].find(id);
          found != vertices_[graph].end() && found->second.state != kNone) {
        scopes_.add_actions(found->second.element->actions, graph, logic_.setup);
        return found->second.state;
      }
      for (const Element& edge : graphs_[graph].edges) {
        if (edge.id == id && !edge.blocked) return start_at(edge, graph);
      }
    }
    if (start_ != kNone) return start_;
    add_note(model_, model_.where(0),
             fmt::format("no start element is given, so the first vertex is taken: {}",
                         excerpt(model_.states[0])));
    return 0;
  }

  std::span<const WalkerGraph> graphs_;
  Scopes scopes_;
  std::vector<std::unordered_map<std::string, Vertex>> vertices_;  // by graph and id
  std::map<std::string, Shared> shared_;
  std::unordered_map<std::string, int> uses_;
  Model model_;
  Logic logic_;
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
