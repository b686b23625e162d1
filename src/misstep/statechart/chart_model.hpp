#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "misstep/model/model.hpp"
#include "misstep/statechart/statechart.hpp"

namespace misstep {

/// What a reader returns for `chart`: a model that carries it, with its inputs, and with `notes` first among
/// its notes. Its states and edges are the chart's `guarded_form`, or else a small layout, which may be cut
/// off.
[[nodiscard]] Model model_of_statechart(Statechart chart, std::vector<std::string> notes);

/// Adds `FILE:LINE: text` to `notes`.
void add_note(std::vector<std::string>& notes, const Location& where, std::string_view text);

/// `model`, whose counters have no bound, with ranges a little past the constants that they meet and with
/// `cut_off` set. Any other model is returned as it is.
[[nodiscard]] Model with_modest_ranges(Model model);

/// Whether the states and edges of `model` do not hold all runs of its chart, and only the interpreter does.
[[nodiscard]] bool needs_interpreter(const Model& model);

}  // namespace misstep
