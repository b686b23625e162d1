#pragma once

#include <string>
#include <string_view>

#include "misstep/model/chart.hpp"
#include "misstep/model/model.hpp"

// The language of mscgen 0.20.

namespace misstep {

/// A broadcast becomes one arc to each other entity, so that it keeps its meaning in a combined chart.
[[nodiscard]] Chart read_mscgen(std::string_view text, const std::string& file);

[[nodiscard]] std::string write_mscgen(const Chart& chart);

/// A chart on its own as an acceptor: its messages from top to bottom, each an input "a -> b: label". The
/// initial state holds the chart.
[[nodiscard]] Model model_of_chart(const Chart& chart, const std::string& file);

}  // namespace misstep
