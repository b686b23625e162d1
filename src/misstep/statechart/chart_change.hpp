#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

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
};

/// Makes a change. Nodes and arrows keep their numbers, so a removed arrow stays, with the guard "false".
void apply_change(Statechart& chart, const ChartChange& change);

}  // namespace misstep
