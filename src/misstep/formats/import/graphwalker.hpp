#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/formats/import/xml.hpp"
#include "misstep/model/model.hpp"

namespace misstep::import {

/// One of GraphWalker's models, as its file has it.
struct WalkerGraph {
  struct Script {
    std::string text;
    Location where;
  };

  /// A vertex or an edge.
  struct Element {
    std::string id;
    std::string name;
    Location where;
    std::vector<Script> actions;
    bool blocked = false;
    std::string shared;  ///< of a vertex
    std::string source;  ///< of an edge; empty for one that starts a walk
    std::string target;
    Script guard;
  };

  std::string name;
  std::string start;  ///< the id of the first element of a walk, if any
  std::vector<Script> actions;
  std::vector<Element> vertices;
  std::vector<Element> edges;
};

class LocatedJson;

[[nodiscard]] std::vector<WalkerGraph> read_walker_json(const LocatedJson& json);
[[nodiscard]] std::vector<WalkerGraph> read_walker_json(std::string_view text, const std::string& file);
/// A graph drawn in yEd, with GraphWalker's keywords in its labels.
[[nodiscard]] WalkerGraph read_walker_graphml(const XmlElement& root, const std::string& file);

/// One acceptor for all of `graphs`. Vertices of different graphs that share a state become one state. An
/// edge without a name is silent. Each graph has its own variables, but for those written `global.NAME`.
[[nodiscard]] Model join_graphs(std::span<const WalkerGraph> graphs, const std::string& file);

/// Vertices may have the same name, or none; their states are called `NAME#2`, `NAME#3`, or `#1`, `#2`.
/// This is the vertex's own name.
[[nodiscard]] std::string_view vertex_name(std::string_view state);

}  // namespace misstep::import
