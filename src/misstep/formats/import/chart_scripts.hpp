#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "misstep/statechart/statechart.hpp"

namespace misstep::import {

/// Takes a chart whose guards and actions are JavaScript. A guard on data that the chart does not own becomes
/// a condition in the input's name. If the rest only compares and assigns whole numbers and truth values, it
/// is translated to variables, which run faster and can be drawn; otherwise `chart.javascript` is set.
///
/// Throws `InputError` at a script that would need the outside world, or a newer JavaScript.
void understand_scripts(Statechart& chart, std::vector<std::string>& notes);

/// Whether JavaScript or SCXML gives `name` its meaning: `if`, `Math`, `_event`.
[[nodiscard]] bool is_javascript_word(std::string_view name);

/// Says once that guards such as `guard` stay in the input's name.
void note_outside_guard(std::vector<std::string>& notes, const Location& where, std::string_view guard);

}  // namespace misstep::import
