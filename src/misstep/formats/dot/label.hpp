#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace misstep {

/// One transition, as a label spells it.
struct LabelPart {
  std::string input;
  std::optional<std::string> output;

  bool operator==(const LabelPart&) const = default;
};

/// The transitions of an edge's label, given as DOT has it: `in / out`, `in1 | in2 / out`, one transition a
/// line, an HTML table, or inputs above an output in HTML. Without `slashes`, a slash is part of a name.
[[nodiscard]] std::vector<LabelPart> split_edge_label(std::string_view label, bool html, bool slashes);

/// The output in the label of a Moore machine's state: `name | out`, `{ name | out }` or `name / out`.
[[nodiscard]] std::optional<std::string> output_in_state_label(std::string_view label);

/// Whether an acceptor's edge with this input is silent.
[[nodiscard]] bool is_silent_label(std::string_view input);

}  // namespace misstep
