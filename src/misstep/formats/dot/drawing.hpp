#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "misstep/formats/dot/label.hpp"
#include "misstep/formats/dot/syntax.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

/// What someone sees in the picture that Graphviz makes of a graph: which nodes are states, which way each
/// arrow points and what it says. What is invisible, or is only a note, is gone.
struct DotDrawing {
  /// The library that wrote the file, where its habits matter.
  enum class Writer : std::uint8_t {
    kUnknown,
    kRagel,
    kStatelessGo,
    kStatelessNet,
    kPyTransitions,
    kPythonStateMachine2,
    kPythonStateMachine3,
    kStateMachineCat,
  };

  enum class Role : std::uint8_t {
    kNothing,
    kState,
    kStart,   ///< only points at an initial state
    kEnd,     ///< a dot at which arrows end
    kAnchor,  ///< a dot in a cluster, for the arrows of that cluster
  };

  struct Arrow {
    Id from = kNone;  ///< nodes
    Id to = kNone;
    Id edge = kNone;          ///< in `DotGraph::edges`
    Id label = kNone;         ///< in `labels`
    Id from_cluster = kNone;  ///< if the arrow starts at the border of one
    Id to_cluster = kNone;
    bool starts = false;       ///< it points at an initial state
    bool spelled_out = false;  ///< by the attributes `input` and `output`
  };

  Writer writer = Writer::kUnknown;
  std::string kind;            ///< the graph's attribute
  std::vector<Role> roles;     ///< by node
  std::vector<Id> stands_for;  ///< by node: the cluster that it anchors or is named after, or `kNone`
  std::vector<Arrow> arrows;
  std::vector<LabelParts> labels;

  /// Whether some label has an output.
  [[nodiscard]] bool has_outputs() const;
};

/// Throws `InputError`, naming `model.file`, where the picture can mean two things. Adds to `model.notes`.
[[nodiscard]] DotDrawing dot_drawing(const DotGraph& graph, Model& model);

/// "on" for `cluster_on` and `clusteron`.
[[nodiscard]] std::string cluster_name(const DotGraph::Subgraph& cluster);

/// Takes from the input of a loop what Stateless and pytransitions add to it, and returns whether that said
/// that the state is not left.
bool take_internal_mark(std::string& input, DotDrawing::Writer writer);

/// Whether a run may end in the state `node`.
[[nodiscard]] bool is_accepting(const DotGraph& graph, const DotDrawing& drawing, Id node);

/// The node in which a machine without a start arrow is taken to start, which is noted in `model`: the one
/// red state, or else the first that an arrow leaves. With `only_red`, that second choice is `kNone`.
[[nodiscard]] Id guess_initial(const DotGraph& graph, const DotDrawing& drawing, bool only_red, Model& model);

}  // namespace misstep
