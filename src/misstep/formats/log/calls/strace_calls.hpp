#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "misstep/formats/log/calls/strace_lines.hpp"

namespace misstep {

/// What a system call of Linux does to the descriptors of its process.
struct DescriptorEffect {
  enum class Kind : std::uint8_t {
    kNothing,
    kUse,         ///< of `used`, and it may open others
    kSetFlags,    ///< a use that sets or clears `close_on_exec`
    kClose,       ///< of `used`
    kMisuse,      ///< it failed, because one of `used` is not open
    kCloseRange,  ///< from the first of `used` to the second; with `close_on_exec`, only marks them
    kExecute,
    kFork,
    kThread,  ///< a child that shares the descriptors
    kExit,
  };

  Kind kind = Kind::kNothing;
  bool close_on_exec = false;
  std::vector<std::int64_t> used;
  std::vector<std::int64_t> opened;
  std::int64_t child = 0;
};

/// The longest name of a call with such an effect that `text` ends in; empty if there is none.
[[nodiscard]] std::string_view call_at_end(std::string_view text);
/// Whether the call frees a number or makes a process, which others may see before it returns.
[[nodiscard]] bool acts_at_once(std::string_view name);

[[nodiscard]] DescriptorEffect descriptor_effect(const SystemCall& call);

/// The first string among a call's arguments, as written: the path, for one that opens a file.
[[nodiscard]] std::string_view first_string(const SystemCall& call);

}  // namespace misstep
