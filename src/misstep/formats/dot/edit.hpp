#pragma once

#include <optional>
#include <string>

#include "misstep/model/model.hpp"

namespace misstep {

/// The DOT file `text`, which draws `before`, edited as little as it takes to draw `after`: names, layout,
/// comments and other attributes stay. `after` is `before` with edges changed, removed or appended, as by
/// `mended`.
///
/// A changed edge that shares its statement or its label with others gets a statement of its own. The result
/// is read back. Nothing is returned if `text` does not draw `before`, or the result does not draw `after`.
[[nodiscard]] std::optional<std::string> edit_dot(const std::string& text, const Model& before,
                                                  const Model& after);

}  // namespace misstep
