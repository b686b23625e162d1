#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "misstep/formats/import/script.hpp"
#include "misstep/model/model.hpp"

namespace misstep::import {

/// A statechart with nested states and without parallel ones: what PlantUML, Mermaid and SCXML have in
/// common.
struct Chart {
  static constexpr Id kRoot = 0;

  struct Effect {
    Statements update;
    std::vector<std::string> outputs;

    void append(const Effect& later);
  };

  struct Node {
    std::string name;
    std::size_t line = 0;
    Id parent = kNone;
    bool passing = false;  ///< a choice, or an initial marker: no run rests here
    bool ends = false;     ///< its parent may complete here
    Id initial = kNone;    ///< the child that is entered first; every parent has one
    Effect entry;
    Effect exit;
  };

  struct Arrow {
    Id from = kNone;
    Id to = kNone;  ///< `kNone`: no state is left or entered
    std::size_t line = 0;
    /// From a passing node, this is a condition in words. From a parent, an arrow without one needs
    /// completion.
    std::string event;
    Tokens guard;
    Effect effect;
    bool automatic = false;  ///< taken as soon as its guard holds
    Id only_in = kNone;      ///< the one state inside `from` to which it applies
    bool local = false;      ///< it does not leave `from` if that holds `to`
  };

  std::vector<Node> nodes{Node{}};
  std::vector<Arrow> arrows;
  bool first_arrow_wins = false;  ///< otherwise, arrows from one state on one event are a free choice
  Statements setup;

  Id add(Node node);
  /// Whether `node` is `ancestor` or inside it.
  [[nodiscard]] bool is_within(Id node, Id ancestor) const;
};

inline constexpr std::size_t kMaxFlatteningSteps = 5'000'000;

/// The output of a step without actions, in a chart where others have some.
inline constexpr std::string_view kNoOutput = "-";

/// Adds the innermost states of `chart` to `model`, which has its file and any declarations, with one edge
/// for each way from one to the next. An inner state's arrow overrides an outer one's; choices and automatic
/// arrows become part of the step that reaches them. A step's output is its exit, arrow and entry actions, in
/// that order, and a chart without any is an acceptor. Nodes must not be nested deeper than
/// `Scanner::kMaxDepth`.
[[nodiscard]] Model flatten(const Chart& chart, Model model);

}  // namespace misstep::import
