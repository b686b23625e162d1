#pragma once

#include <memory>

#include "misstep/explain/edit_search.hpp"
#include "misstep/spec/specification.hpp"

namespace misstep {

/// The search that suits `specification`, which must outlive it. For a machine with outputs, `match` must be
/// set.
[[nodiscard]] std::unique_ptr<EditSearch> make_search(const Specification& specification,
                                                      const SearchOptions& options);

}  // namespace misstep
