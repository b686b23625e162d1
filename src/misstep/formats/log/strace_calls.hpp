#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "misstep/formats/log/strace_lines.hpp"

namespace misstep {

/// What a system call of Linux does to the descriptors of its process.
struct DescriptorEffect {
  enum class Kind : std::uint8_t {
    kNothing,
    kOpen,        ///< of `descriptors`, one or two
    kUse,         ///< of the first
    kSetFlags,    ///< a use that sets or clears `close_on_exec`
    kClose,       ///< of the first
    kMisuse,      ///< a use or close of the first that failed because it is not open
    kCloseRange,  ///< from the first to the second; with `close_on_exec`, only marks them
    kExecute,
    kFork,    ///< the first is the child's id
    kThread,  ///< likewise, for a child that shares the descriptors
  };

  Kind kind = Kind::kNothing;
  bool close_on_exec = false;
  std::array<std::int64_t, 2> descriptors{-1, -1};
};

/// The longest name of a call with such an effect that `text` ends in; empty if there is none.
[[nodiscard]] std::string_view call_at_end(std::string_view text);

[[nodiscard]] DescriptorEffect descriptor_effect(const SystemCall& call);

/// The first string among a call's arguments, as written: the path, for one that opens a file.
[[nodiscard]] std::string_view first_string(const SystemCall& call);

}  // namespace misstep
