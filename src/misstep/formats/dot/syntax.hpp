#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/names.hpp"

namespace misstep {

/// A DOT file as a graph, before any meaning is given to its labels. Defaults and subgraphs are resolved.
/// It remembers where each part stands in the text, so that a file can be edited in place.
struct DotGraph {
  /// The attributes that can matter to a model. Others are read and not kept.
  enum class Key : std::uint8_t {
    kLabel,
    kShape,
    kPeripheries,
    kColor,
    kState,
    kModule,
    kMsc,
    kInput,
    kOutput,
    kGuard,
    kDo,
    kPush,
    kPop,
    kCost,
    kVars,
    kEnd,
    kKind,
    kUndrawn,
    kLines,
    kXLabel,
    kHeadLabel,
    kTailLabel,
    kStyle,
    kFillColor,
    kFontColor,
    kClass,
    kDir,
    kArrowHead,
    kArrowTail,
    kLHead,
    kLTail,
    kCompound,
    kCluster,
  };

  /// Bytes of the text: [begin, end).
  struct Span {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
  };

  struct Attribute {
    Id value = kNone;  ///< in `values`, without its quotes and with its backslashes
    Id older = kNone;  ///< the next attribute of the same list
    Span span;         ///< the value, with its quotes
    std::uint32_t line = 0;
    Key key = Key::kLabel;
    bool html = false;
  };

  struct Node {
    Id attributes = kNone;
    std::uint32_t line = 0;
    Id subgraph = kNone;  ///< the innermost of the first cluster that names it
  };

  struct Subgraph {
    std::string name;
    Id parent = kNone;
    Id attributes = kNone;  ///< its own, and not those that it inherits
    std::uint32_t line = 0;
  };

  struct Edge {
    Id from = kNone;
    Id to = kNone;
    Id attributes = kNone;
    std::uint32_t line = 0;
    Span source;        ///< the text that names `from`
    Span target;        ///< the text that names `to`
    Span statement;     ///< the whole statement, without its semicolon
    bool alone = true;  ///< whether that statement makes no other edge
  };

  enum class Owner : std::uint8_t { kGraph, kNode, kEdge };

  /// The first use of an attribute on a kind of thing.
  struct Use {
    std::string name;
    Owner owner = Owner::kGraph;
    std::uint32_t line = 0;
  };

  Names names;  ///< of the nodes
  Names values;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<Attribute> pool;
  std::vector<Subgraph> subgraphs;  ///< each after its parent
  std::vector<Use> uses;
  Id attributes = kNone;    ///< the graph's own
  std::uint32_t close = 0;  ///< where the last brace stands
  bool strict = false;

  /// The attribute `key` of a list, or null.
  [[nodiscard]] const Attribute* find(Id list, Key key) const;
  /// Its value as written, or "".
  [[nodiscard]] std::string_view value(Id list, Key key) const;
  /// That value in lower case, without the space around it.
  [[nodiscard]] std::string word(Id list, Key key) const;
  /// Whether Graphviz draws the nodes of `subgraph` together.
  [[nodiscard]] bool is_cluster(Id subgraph) const;
  /// Whether `subgraph`, which may be `kNone` for the whole graph, is `outer` or inside it.
  [[nodiscard]] bool is_within(Id subgraph, Id outer) const;
};

/// The most edges that a file may make. `{a b} -> {c d}` makes four.
inline constexpr std::size_t kMaxDotEdges = 50'000'000;

/// Reads the grammar of https://graphviz.org/doc/info/lang.html. Throws `InputError`, naming `file`.
[[nodiscard]] DotGraph parse_dot(std::string_view text, const std::string& file);

/// What a value means: `\"` and `\\` lose their backslash, and other backslashes stay.
[[nodiscard]] std::string dot_unescape(std::string_view value);
/// `text` as a string in quotes.
[[nodiscard]] std::string dot_string(std::string_view text);
/// `name` as a node's name, in quotes only if it needs them.
[[nodiscard]] std::string dot_name(std::string_view name);

}  // namespace misstep
