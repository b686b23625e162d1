#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "misstep/model/edge_change.hpp"
#include "misstep/statechart/statechart.hpp"

namespace misstep {

/// One change to a chart as it is drawn.
struct ChartChange {
  enum class Kind : std::uint8_t {
    kChanged,  ///< the arrow `index` becomes `arrow`, which has the same source, event and line
    kAdded,    ///< `arrow` is new
    kRemoved,  ///< the arrow `index` goes
    kEntry,    ///< the node `index` gets `actions` on entry
    kExit,
    kHistory,  ///< the history node `index` becomes deep if it is shallow, and shallow if it is deep
  };

  Kind kind = Kind::kChanged;
  Id index = kNone;
  Statechart::Arrow arrow;
  Statechart::Actions actions;
  /// Other arrows and their new guards. A limit that moves in `n < 3` also moves in its sibling `n >= 3`.
  std::vector<std::pair<Id, std::string>> other_guards;
  std::optional<Variables> variables;  ///< if that limit has moved out of a declared range: wider ones
  /// Outputs of states or other arrows that a step with `arrow` leaves out. No chart can draw that.
  std::vector<std::string> skipped;
};

/// All of `actions` but their outputs, as a change shows them: "n = 0; raise done".
[[nodiscard]] std::string statements_text(const Statechart::Actions& actions);

/// Makes a change, but for `skipped`. Nodes and arrows keep their numbers, so a removed arrow stays, with the
/// guard "false".
void apply_change(Statechart& chart, const ChartChange& change);

/// The change that undoes `change` to `chart`, if that neither adds nor removes an arrow.
[[nodiscard]] ChartChange as_drawn(const Statechart& chart, const ChartChange& change);

/// `change` with names. That of a state has the input "entry" or "exit", and that of a history node has the
/// source and event of the first arrow into it.
[[nodiscard]] EdgeChange spelled(const Statechart& chart, ChartChange change);

}  // namespace misstep
