#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/spec/specification.hpp"

// How the names in a log meet those of a specification.

namespace misstep {

/// The number in `known` of a log's event, or `kNone`. It also finds "coin/beep" for "coin / beep".
[[nodiscard]] Id find_event(const Names& known, std::string_view name, std::optional<Match> match);

/// The side of a machine with outputs that has the most of the `found` events. Adds a note that says so, and
/// throws `InputError` on a tie.
[[nodiscard]] Match choose_match(const Model& model, const Names& found, const std::string& log_file,
                                 std::vector<std::string>& notes);

/// `"Pay" for "pay"`, for each of the `strange` names that differs from one of `named` only in letter case,
/// punctuation or Unicode form; with `typos`, also by one slip of the fingers.
[[nodiscard]] std::vector<std::string> near_misses(std::span<const std::string> named,
                                                   std::span<const std::string> strange, bool typos = false);

/// Throws `InputError` if there are `near_misses` of events that the log never has, since a pass would then
/// say nothing about those events.
void refuse_near_misses(std::span<const std::string> misses, const std::string& log_file);

}  // namespace misstep
