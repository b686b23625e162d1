#pragma once

#include <functional>
#include <string>

#include "misstep/explain/edit_search.hpp"

namespace misstep {

/// Whether a corrected trace, given as names, may be offered. It may throw `OutOfBudget`.
using LegalTest = std::function<bool(const std::vector<std::string>&)>;

/// Runs `command` in a shell with the names on its standard input, one a line; exit status 0 means legal.
[[nodiscard]] LegalTest legal_command(const std::string& command, const Budget& budget);

/// The `top` cheapest explanations that are `legal`, among the first `max_candidates`. `spell` gives the
/// names that the test gets. No list of names is tested twice.
[[nodiscard]] Explained first_legal(EditSearch& search, WordView trace, std::size_t top,
                                    std::size_t max_candidates,
                                    const std::function<std::vector<std::string>(const Explanation&)>& spell,
                                    const LegalTest& legal, const Budget& budget);

}  // namespace misstep
