#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "misstep/model/model.hpp"

namespace misstep {

struct ChartChange;

/// What one edge of a model must do instead, or an edge to add. It holds names, since it may bring new ones.
/// A part that the edge does not have is empty.
struct EdgeChange {
  Id edge = kNone;  ///< in `Model::edges`; `kNone` adds one
  std::string state;
  std::string input;
  std::string output;
  std::string to;
  std::string guard;
  std::string update;
  std::string pop;
  std::string push;
  bool removed = false;  ///< the edge goes
  /// Other edges and their new guards. A limit that moves in `n < 3` also moves in its sibling `n >= 3`.
  std::vector<std::pair<Id, std::string>> other_guards;
  std::string variables;  ///< if that limit has moved out of a range: the model's new declarations
  /// For a model with a statechart, the change itself. `edge` is then `kNone`, and the names only spell it.
  std::shared_ptr<const ChartChange> chart;

  auto operator<=>(const EdgeChange&) const = default;
};

using EdgeChanges = std::vector<EdgeChange>;

/// The change that leaves an edge as it is.
[[nodiscard]] EdgeChange as_written(const Model& model, Id edge);

/// Every edge `as_written`, without its number.
[[nodiscard]] EdgeChanges transitions_of(const Model& model);
/// Whether two models are of one kind, and have the same start and edges by name, in any order.
[[nodiscard]] bool same_machine(const Model& a, const Model& b);

/// Whether one edge only repeats the other.
[[nodiscard]] bool same_transition(const Model::Edge& a, const Model::Edge& b);

/// The name of a state of the model, or of one that a change adds.
[[nodiscard]] std::string state_name(const Model& model, State state);

/// Changes to the table of a plain model, as changes to its edges. `outputs` begin with the model's.
[[nodiscard]] EdgeChanges edge_changes(const Model& model, const Names& outputs,
                                       std::span<const Change> changes);

/// `model` after `changes`, none of which has a `chart`. Edges keep their order and their `origin`, and one
/// that repeats a changed edge changes with it. A Moore machine becomes a Mealy machine if an edge no longer
/// gives the output of its target.
[[nodiscard]] Model mended(const Model& model, std::span<const EdgeChange> changes);

}  // namespace misstep
