#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/model/model.hpp"

namespace misstep {

/// One transition, as a label spells it.
struct LabelPart {
  std::string input;
  std::optional<std::string> output;

  bool operator==(const LabelPart&) const = default;
};
using LabelParts = std::vector<LabelPart>;

/// The text that an edge shows.
struct EdgeText {
  /// Whether several lines are one transition or several.
  enum class Breaks : std::uint8_t { kUnsaid, kWrapped, kSeparate };

  std::vector<std::string> lines;
  bool html = false;
  Breaks breaks = Breaks::kUnsaid;
  std::uint32_t line = 0;  ///< where it first stands
};

/// What is known of a file's labels before they are read.
struct LabelRules {
  enum class Slashes : std::uint8_t {
    kUnsaid,
    kOutputs,  ///< a slash comes before an output
    kSpaced,   ///< only one between spaces does
    kNames,    ///< none does
  };

  Slashes slashes = Slashes::kUnsaid;
  std::string_view between_inputs = " | ";
  bool guard_last = false;  ///< `input / output [guard]`
};

/// The transitions of each of a file's labels: `in / out`, `in1 | in2 / out`, one transition a line, an HTML
/// table, or inputs above an output in HTML.
///
/// A line break or a slash can mean two things, and the other labels often tell which. If they do, that is
/// noted in `model`; if not, an `InputError` names both meanings.
[[nodiscard]] std::vector<LabelParts> split_labels(std::span<const EdgeText> texts, const LabelRules& rules,
                                                   Model& model);

/// The transitions of one label, given as DOT has it. Without `slashes`, a slash is part of a name.
[[nodiscard]] LabelParts split_edge_label(std::string_view label, bool html, bool slashes);

/// The output in the label of a Moore machine's state: `name | out`, `{ name | out }` or `name / out`.
[[nodiscard]] std::optional<std::string> output_in_state_label(std::string_view label);

/// Whether an acceptor's edge with this input is silent.
[[nodiscard]] bool is_silent_label(std::string_view input);

}  // namespace misstep
