#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "misstep/model/model.hpp"
#include "misstep/statechart/statechart.hpp"

namespace misstep {

/// The states and arrows that the user drew, as text, whatever the format. It is for showing and comparing
/// drawings, and says nothing of what they mean.
///
/// Nodes and arrows keep the numbers that they have in the model's statechart, or without one in the model.
/// After them come those that stand for something else: where a run starts, and actions on entry and exit.
struct Outline {
  using Kind = Statechart::Node::Kind;

  struct Node {
    std::string name;   ///< unique
    std::string title;  ///< what its box says: without its parent, and with a Moore output or a module
    Id parent = kNone;  ///< `kNone` at the top
    Kind kind = Kind::kState;
    bool accepting = false;
    bool nests = false;  ///< other nodes are inside it

    [[nodiscard]] bool is_state() const { return kind <= Kind::kFinal && !title.empty(); }
  };

  /// `event`, `guard`, `output`, `effect` and `file` are in `texts`, and 0 is the empty text.
  struct Arrow {
    Id from = kNone;
    Word to;  ///< none if no state is left or entered
    Id event = 0;
    Id guard = 0;
    Id output = 0;
    Id effect = 0;  ///< what else it does: to variables, the stack or the queue of events
    Id file = 0;
    std::uint32_t line = 0;

    [[nodiscard]] Id target() const { return to.empty() ? from : to[0]; }
  };

  std::vector<Node> nodes;  ///< a chart's root is among them, and has no name
  std::vector<Arrow> arrows;
  Id own_arrows = 0;  ///< how many the model itself has
  Id start = 0;       ///< the first state that a reader should see
  Names texts;
  std::string variables;
  bool outputs_in_nodes = false;  ///< a Moore machine: an arrow's output is drawn in its target

  /// "coin [n < 2]"
  [[nodiscard]] std::string trigger(const Arrow& arrow) const;
  /// "coin [n < 2] / beep {n := n + 1}"
  [[nodiscard]] std::string label(const Arrow& arrow) const;
  /// Their names, joined by commas.
  [[nodiscard]] std::string targets(const Arrow& arrow) const;
  /// "idle --coin / beep--> paid", or "idle: entry / dim" for an arrow that leaves no state.
  [[nodiscard]] std::string spell(Id number) const;
  /// Whether `node` is `ancestor` or inside it. Everything is within `kNone`.
  [[nodiscard]] bool is_within(Id node, Id ancestor) const;
  /// The node of that name or title, or a `UsageError` that lists the states.
  [[nodiscard]] Id node_named(const std::string& name) const;
};

[[nodiscard]] Outline outline_of(const Model& model);

}  // namespace misstep
