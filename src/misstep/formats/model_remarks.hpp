#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace misstep {

/// What a written model tells its reader beside its meaning.
struct ModelRemarks {
  std::string heading;                    ///< one line, for a comment
  std::span<const std::uint64_t> counts;  ///< by edge, how often it was taken; or empty
};

}  // namespace misstep
