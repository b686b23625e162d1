#pragma once

#include <span>
#include <string>

#include "misstep/explain/edit_search.hpp"

namespace misstep {

/// Rules as users write them: `ops` like "insert,delete", `costs` like "insert=2", "pay=5" or "delete:pay=5",
/// and `prefer` like "delete,insert". Edits that `prefer` leaves out come last, in their usual order. Throws
/// `UsageError`.
[[nodiscard]] EditRules parse_edit_rules(std::string_view ops, std::span<const std::string> costs,
                                         std::string_view prefer);

}  // namespace misstep
