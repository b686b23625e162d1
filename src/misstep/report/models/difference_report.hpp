#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <vector>

#include "misstep/compare/differences.hpp"
#include "misstep/report/junit.hpp"

// `names` are those of the machines that were compared, such as "the model" and "the system".

namespace misstep {

/// An array of objects with `input`, `outputs` and `witness`. A missing transition's output is null.
[[nodiscard]] nlohmann::ordered_json differences_json(const Differences& differences);

/// Indices into `Differences::found`: those that differ only in the input, and in how they are reached.
using DifferenceRow = std::vector<std::size_t>;
/// The row with the shortest witness comes first.
[[nodiscard]] std::vector<DifferenceRow> difference_rows(const Differences& differences);

/// The rows as a table with a column for each machine, and a last line if the list may not be whole. The
/// lines are not indented, have no colour, and are safe for a terminal.
[[nodiscard]] std::string differences_table(const Differences& differences,
                                            std::span<const std::string> names);

/// A failed test case for each difference. Its name depends only on the input and the outputs, so that a CI
/// server can tell a new difference from a known one.
[[nodiscard]] std::vector<Finding> difference_findings(const Differences& differences,
                                                       std::span<const std::string> names);

}  // namespace misstep
