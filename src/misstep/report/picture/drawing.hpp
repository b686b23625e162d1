#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "misstep/machine/machine.hpp"
#include "misstep/machine/outline.hpp"
#include "misstep/report/picture/graphviz.hpp"

namespace misstep {

/// How an arrow stands out.
enum class Mark : std::uint8_t {
  kPlain,
  kCovered,  ///< green
  kKept,     ///< black. From here on, a marked arrow is never folded, merged with plain ones, or cut short
  kUnsure,   ///< amber
  kWrong,    ///< red
  kInstead,  ///< purple
};

struct DrawOptions {
  std::vector<Mark> marks;  ///< by arrow; those past its end are plain
  Word focus;               ///< a large model is drawn around these nodes; by default its start
  Id max_states = 150;
  bool unfolded = false;  ///< see `Fold`
};

/// A picture in which no two texts overlap. In SVG, node N has the id `sN`.
struct Drawing {
  std::string dot;
  Id states = 0;  ///< that it shows
  Id all_states = 0;
  /// By the id of an element, and for each of its texts in order: the arrows that it stands for. An arrow
  /// without a label has one list and no text.
  std::map<std::string, std::vector<Word>> texts;
};

/// Nested states are drawn nested, and parallel arrows are merged. If too many arrows remain to follow by
/// eye, only a shortest way into each state is drawn, and the others are lines in the box of their source.
[[nodiscard]] Drawing draw_outline(const Outline& outline, const DrawOptions& options = {});

/// By arrow: `kCovered` if a test of the file `suite` takes it, and `kWrong` if none does. `model` has no
/// modules.
[[nodiscard]] std::vector<Mark> suite_marks(const std::string& suite, const Model& model,
                                            const Outline& outline, const MachineOptions& options,
                                            const Budget& budget);

/// The DOT of a model's picture, with the default options.
[[nodiscard]] std::string drawing_of(const Model& model);

}  // namespace misstep
