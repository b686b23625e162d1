#pragma once

#include <optional>
#include <span>
#include <string>

#include "misstep/statechart/chart_change.hpp"

namespace misstep {

/// `text`, the file of `chart`, edited as little as it takes to say `changes`: one line for one arrow, where
/// the format allows. Each edit is read back. Nothing is returned if no text was found that means the changed
/// chart.
[[nodiscard]] std::optional<std::string> edit_chart(const std::string& text, const Statechart& chart,
                                                    std::span<const ChartChange> changes);

}  // namespace misstep
