#include "misstep/formats/dot/syntax.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include "misstep/base/scanner.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

// In the order of DotGraph::Key.
constexpr auto kKeys = std::to_array<std::string_view>(
    {"label",     "shape",  "peripheries", "color",     "state",  "module", "msc",
     "input",     "output", "guard",       "do",        "push",   "pop",    "cost",
     "vars",      "end",    "kind",        "undrawn",   "lines",  "xlabel", "headlabel",
     "taillabel", "style",  "fillcolor",   "fontcolor", "class",  "dir",    "arrowhead",
     "arrowtail", "lhead",  "ltail",       "compound",  "cluster"});
constexpr std::array<std::string_view, 6> kKeywords = {"strict",   "graph", "digraph",
                                                       "subgraph", "node",  "edge"};

bool spells(std::string_view text, std::string_view word) {
  return std::equal(text.begin(), text.end(), word.begin(), word.end(),
                    [](char a, char b) { return (a | 0x20) == b; });
}

bool is_keyword(std::string_view text) {
  return std::any_of(kKeywords.begin(), kKeywords.end(),
                     [&](std::string_view word) { return spells(text, word); });
}

class Parser {
 public:
  Parser(std::string_view text, const std::string& file) : in_(text, {file}, {"//", "#", "/*", "*/"}) {}

  DotGraph parse() {
    graph_.strict = keyword("strict");
    if (keyword("graph")) in_.fail("this graph is undirected; a model is a digraph, with edges a -> b");
    if (!keyword("digraph")) in_.fail_expected("\"digraph\"");
    if (!in_.sees("{")) token();
    block({}, nullptr);
    graph_.close = offset() - 1;
    place_nodes();
    in_.eat(";");
    if (!in_.done()) in_.fail_expected("the end of the file after the graph");
    return std::move(graph_);
  }

 private:
  using Owner = DotGraph::Owner;

  struct Token {
    std::string text;
    DotGraph::Span span;
    std::uint32_t line = 0;
    bool html = false;
  };
  struct Defaults {
    Id node = kNone;
    Id edge = kNone;
  };
  // One end of an edge: a list of nodes, or a subgraph.
  struct End {
    std::vector<Id> nodes;
    DotGraph::Span span;
    std::uint32_t line = 0;
    bool subgraph = false;
  };

  [[nodiscard]] std::uint32_t offset() const { return static_cast<std::uint32_t>(in_.offset()); }
  [[nodiscard]] std::uint32_t line() const { return static_cast<std::uint32_t>(in_.line()); }

  bool keyword(std::string_view word) {
    if ((in_.peek() | 0x20) != word[0]) return false;
    const std::string_view rest = in_.rest();
    if (!spells(rest.substr(0, word.size()), word)) return false;
    if (rest.size() > word.size() && is_word(rest[word.size()])) return false;
    in_.take(word.size());
    return true;
  }

  std::string_view html() {
    const std::string_view rest = in_.rest();
    std::size_t depth = 0;
    for (std::size_t at = 0; at < rest.size(); ++at) {
      depth += rest[at] == '<' ? 1 : 0;
      if (rest[at] == '>' && --depth == 0) return in_.take(at + 1).substr(1, at - 1);
    }
    in_.fail("this \"<\" is never closed");
  }

  static void append_without_continuations(std::string& text, std::string_view part) {
    for (std::size_t at = 0; at < part.size(); ++at) {
      const std::string_view rest = part.substr(at);
      if (rest.starts_with("\\\r\n")) {
        at += 2;
      } else if (rest.starts_with("\\\n")) {
        ++at;
      } else if (!rest.starts_with("\r\n")) {
        text += part[at];
        if (part[at] == '\\') text += part[++at];
      }
    }
  }

  Token token() {
    const char first = in_.peek();
    Token token{.span = {offset(), 0}, .line = line(), .html = first == '<'};
    if (first == '"') {
      do {
        append_without_continuations(token.text, in_.quoted());
        token.span.end = offset();
      } while (in_.eat("+"));
      return token;
    }
    if (token.html) {
      token.text = html();
    } else {
      const bool negative =
          first == '-' && in_.rest().size() > 1 && (is_digit(in_.rest()[1]) || in_.rest()[1] == '.');
      if (negative) token.text = in_.take(1);
      token.text += in_.word(".");
      if (token.text.empty()) in_.fail_expected("a name");
    }
    token.span.end = offset();
    return token;
  }

  // `list` with `attribute` in front. Lists share their tails, and never hold a key twice.
  Id with(Id list, DotGraph::Attribute attribute) {
    attribute.older = list;
    if (graph_.find(list, attribute.key) != nullptr) {
      attribute.older = kNone;
      for (Id at = list; at != kNone; at = graph_.pool[at].older) {
        if (graph_.pool[at].key != attribute.key) attribute.older = with(attribute.older, graph_.pool[at]);
      }
    }
    graph_.pool.push_back(attribute);
    return static_cast<Id>(graph_.pool.size() - 1);
  }

  Id assignment(Id list, const Token& name, Owner owner) {
    Names& used = used_[static_cast<std::size_t>(owner)];
    if (const Id count = used.size(); used.add(name.text) == count)
      graph_.uses.push_back({name.text, owner, name.line});
    const Token value = token();
    end_ = value.span.end;
    const auto* const key = std::find_if(kKeys.begin(), kKeys.end(),
                                         [&](std::string_view known) { return spells(name.text, known); });
    if (key == kKeys.end()) return list;
    return with(list, {graph_.values.add(value.text), kNone, value.span, value.line,
                       static_cast<DotGraph::Key>(key - kKeys.begin()), value.html});
  }

  Id attributes(Id list, Owner owner) {
    while (in_.eat("[")) {
      while (!in_.eat("]")) {
        if (in_.done() || in_.sees("}")) in_.fail_expected("\"]\"");
        const Token name = token();
        in_.expect("=");
        list = assignment(list, name, owner);
        if (!in_.eat(",")) in_.eat(";");
      }
      end_ = offset();
    }
    return list;
  }

  Id node(const Token& name, Defaults defaults) {
    const Id id = graph_.names.add(dot_unescape(name.text));
    if (id == graph_.nodes.size()) graph_.nodes.push_back({defaults.node, name.line});
    if (open_ != kNone) mentions_.emplace_back(id, open_);
    end_ = name.span.end;
    for (int part = 0; part < 2 && in_.eat(":"); ++part) end_ = token().span.end;
    return id;
  }

  End node_list(const Token& first, Defaults defaults) {
    End end{.nodes = {node(first, defaults)}, .span = first.span, .line = first.line};
    while (in_.eat(",")) end.nodes.push_back(node(token(), defaults));
    end.span.end = end_;
    return end;
  }

  std::optional<End> subgraph(Defaults defaults) {
    in_.skip();
    End end{.span = {offset(), 0}, .line = line(), .subgraph = true};
    std::optional<std::string> name;
    if (keyword("subgraph")) {
      if (!in_.sees("{")) name = token().text;
    } else if (!in_.sees("{")) {
      return std::nullopt;
    }
    auto id = static_cast<Id>(graph_.subgraphs.size());
    if (name && subgraphs_.contains({open_, *name})) {
      const Subgraph& earlier = subgraphs_[{open_, *name}];
      id = earlier.id;
      end.nodes = earlier.nodes;
      defaults = earlier.defaults;
    } else {
      graph_.subgraphs.push_back({dot_unescape(name.value_or("")), open_, kNone, end.line});
    }
    const Id outer = std::exchange(open_, id);
    defaults = block(defaults, &end.nodes);
    open_ = outer;
    std::sort(end.nodes.begin(), end.nodes.end());
    end.nodes.erase(std::unique(end.nodes.begin(), end.nodes.end()), end.nodes.end());
    if (name) subgraphs_[{open_, *name}] = {id, end.nodes, defaults};
    end_ = end.span.end = offset();
    return end;
  }

  void add_edges(const std::vector<End>& ends, Id list) {
    const std::size_t first = graph_.edges.size();
    for (std::size_t at = 1; at < ends.size(); ++at) {
      if (graph_.edges.size() + ends[at - 1].nodes.size() * ends[at].nodes.size() > kMaxDotEdges) {
        in_.fail(fmt::format("the graph has more than {} edges", grouped(kMaxDotEdges)));
      }
      for (const Id from : ends[at - 1].nodes) {
        for (const Id to : ends[at].nodes) {
          graph_.edges.push_back({from,
                                  to,
                                  list,
                                  ends[at - 1].line,
                                  ends[at - 1].span,
                                  ends[at].span,
                                  {ends[0].span.begin, end_},
                                  false});
        }
      }
    }
    if (graph_.edges.size() == first + 1) graph_.edges.back().alone = true;
  }

  void nodes_or_edges(End first, Defaults defaults, std::vector<Id>* members) {
    std::vector<End> ends;
    ends.push_back(std::move(first));
    while (in_.eat("->")) {
      std::optional<End> inner = subgraph(defaults);
      ends.push_back(inner ? std::move(*inner) : node_list(token(), defaults));
    }
    if (in_.sees("--")) in_.fail("\"--\" is an undirected edge; write \"->\"");
    if (ends.size() > 1) {
      add_edges(ends, attributes(defaults.edge, Owner::kEdge));
    } else if (const Id list = attributes(kNone, Owner::kNode); !ends[0].subgraph) {
      for (const Id id : ends[0].nodes) {
        for (Id at = list; at != kNone; at = graph_.pool[at].older) {
          graph_.nodes[id].attributes = with(graph_.nodes[id].attributes, graph_.pool[at]);
        }
      }
    }
    if (members == nullptr) return;
    for (const End& end : ends) members->insert(members->end(), end.nodes.begin(), end.nodes.end());
  }

  // `members` collects the nodes of a subgraph, and is null at the top.
  Defaults block(Defaults defaults, std::vector<Id>* members) {
    const Scanner::Nested nested(in_);
    in_.expect("{");
    Id own = open_ == kNone ? kNone : graph_.subgraphs[open_].attributes;
    while (!in_.eat("}")) {
      if (in_.done()) in_.fail_expected("\"}\"");
      if (in_.eat(";")) continue;
      if (Id* const list = keyword("node")    ? &defaults.node
                           : keyword("edge")  ? &defaults.edge
                           : keyword("graph") ? &own
                                              : nullptr) {
        if (!in_.sees("[")) in_.fail_expected("\"[\" (a state called node, edge or graph needs quotes)");
        *list = attributes(*list, list == &own             ? Owner::kGraph
                                  : list == &defaults.node ? Owner::kNode
                                                           : Owner::kEdge);
      } else if (std::optional<End> inner = subgraph(defaults)) {
        nodes_or_edges(std::move(*inner), defaults, members);
      } else if (const Token name = token(); in_.eat("=")) {
        own = assignment(own, name, Owner::kGraph);
      } else {
        nodes_or_edges(node_list(name, defaults), defaults, members);
      }
    }
    (open_ == kNone ? graph_.attributes : graph_.subgraphs[open_].attributes) = own;
    return defaults;
  }

  void place_nodes() {
    for (auto [node, subgraph] : mentions_) {
      while (subgraph != kNone && !graph_.is_cluster(subgraph)) subgraph = graph_.subgraphs[subgraph].parent;
      Id& place = graph_.nodes[node].subgraph;
      if (graph_.is_within(subgraph, place)) place = subgraph;
    }
  }

  struct Subgraph {
    Id id = kNone;
    std::vector<Id> nodes;
    Defaults defaults;
  };

  Scanner in_;
  DotGraph graph_;
  std::map<std::pair<Id, std::string>, Subgraph> subgraphs_;  // by parent and name
  Id open_ = kNone;                                           // the subgraph being read
  std::vector<std::pair<Id, Id>> mentions_;                   // of a node in a subgraph
  std::array<Names, 3> used_;                                 // the attributes, by owner
  std::uint32_t end_ = 0;                                     // of the last token that belongs to a statement
};

}  // namespace

const DotGraph::Attribute* DotGraph::find(Id list, Key key) const {
  for (; list != kNone; list = pool[list].older) {
    if (pool[list].key == key) return &pool[list];
  }
  return nullptr;
}

std::string_view DotGraph::value(Id list, Key key) const {
  const Attribute* const attribute = find(list, key);
  return attribute == nullptr ? std::string_view() : values[attribute->value];
}

std::string DotGraph::word(Id list, Key key) const { return lower(trim(value(list, key))); }

bool DotGraph::is_cluster(Id subgraph) const {
  return lower(subgraphs[subgraph].name).starts_with("cluster") ||
         word(subgraphs[subgraph].attributes, Key::kCluster) == "true";
}

bool DotGraph::is_within(Id subgraph, Id outer) const {
  while (subgraph != outer && subgraph != kNone) subgraph = subgraphs[subgraph].parent;
  return subgraph == outer;
}

DotGraph parse_dot(std::string_view text, const std::string& file) { return Parser(text, file).parse(); }

std::string dot_unescape(std::string_view value) {
  std::string text;
  for (std::size_t at = 0; at < value.size(); ++at) {
    if (value[at] == '\\' && at + 1 < value.size() && (value[at + 1] == '"' || value[at + 1] == '\\')) ++at;
    text += value[at];
  }
  return text;
}

std::string dot_string(std::string_view text) {
  // Graphviz's scanner refuses a string of more than 16,384 bytes, but joins shorter ones.
  constexpr std::size_t kPiece = 4000;
  std::string quoted = "\"";
  std::size_t in_piece = 0;
  for (const char c : text) {
    const bool crlf = c == '\n' && quoted.ends_with('\r');  // would read as a plain line end
    if (crlf || (++in_piece > kPiece && (c & 0xc0) != 0x80)) {
      quoted += "\" + \"";
      in_piece = 0;
    }
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

std::string dot_name(std::string_view name) {
  const bool plain = !name.empty() && name.size() < 1000 && !is_keyword(name) &&
                     std::all_of(name.begin(), name.end(), is_digit(name[0]) ? is_digit : is_word);
  return plain ? std::string(name) : dot_string(name);
}

}  // namespace misstep
