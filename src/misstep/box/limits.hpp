#pragma once

#include <cstddef>

namespace misstep {

/// How much patience a system under test gets.
struct ReplyLimits {
  double reply_seconds = 2;   ///< no reply in this time is `Box::kSilence`
  double start_seconds = 10;  ///< for a program to read its first input, or a server to accept a connection
  std::size_t reply_bytes = std::size_t{1} << 20;
};

}  // namespace misstep
