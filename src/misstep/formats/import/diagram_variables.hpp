#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/formats/import/script.hpp"

// Which names in a diagram's labels are its own variables.

namespace misstep::import {

/// A guard or an action as it is written, entity codes included.
struct LabelPart {
  std::string text;
  std::size_t line = 0;
};

/// The variable that `action` starts to assign, or nothing.
[[nodiscard]] std::string assigned_by(std::string_view action);
/// Nothing if `text` is prose.
[[nodiscard]] std::optional<Tokens> as_expression(const std::string& text);

/// The names that a guard reads and that are only ever assigned what can be computed from them and from
/// `known`, but for those in `outside`.
[[nodiscard]] std::set<std::string> own_variables(const std::vector<LabelPart>& guards,
                                                  const std::vector<LabelPart>& actions,
                                                  std::set<std::string> known,
                                                  const std::set<std::string>& outside);

/// Throws `InputError` if a counter meets a name that looks like a constant, and is not among `known`.
void require_constants(const std::vector<LabelPart>& guards, const std::vector<LabelPart>& actions,
                       const std::set<std::string>& known, const std::string& file);

/// The variables of `chart` that something else must set: an arrow that reads one is dead, and either nothing
/// changes the variable, or nothing initialises it and a start other than 0 would let the arrow be taken.
[[nodiscard]] std::set<std::string> variables_set_elsewhere(Statechart chart);

}  // namespace misstep::import
