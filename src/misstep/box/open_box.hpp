#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/box/box.hpp"
#include "misstep/box/function_box.hpp"

namespace misstep {

/// Which system to test, and how to reach it. Exactly one of the first five is set.
struct BoxOptions {
  std::vector<std::string> command;
  std::string tcp;      ///< HOST:PORT
  std::string adapter;  ///< a TOML file
  std::string against;  ///< a model's file
  /// The two functions of a `FunctionBox`, for each copy of a system in this process.
  std::vector<std::pair<FunctionBox::Reset, FunctionBox::Step>> functions;

  std::vector<std::string> constants;  ///< for `against`, as NAME=VALUE
  std::optional<std::string> reset_word;
  bool no_reset = false;
  bool real_timers = false;  ///< an input `after(5s)` is not sent, but waited for
  std::uint64_t seed = 0;
  std::uint32_t banner_lines = 0;
  /// These override an adapter's `ReplyLimits`, and the defaults.
  std::optional<double> reply_seconds;
  std::optional<double> start_seconds;
  std::optional<std::uint64_t> reply_bytes;

  [[nodiscard]] bool given() const {
    return !command.empty() || !tcp.empty() || !adapter.empty() || !against.empty() || !functions.empty();
  }
};

/// Opens one copy of a box that will be given `inputs`. Throws `UsageError` if it cannot take one of them.
/// Several threads may each open and use a copy. With `no_reset`, a second reset throws `NoVerdict`.
[[nodiscard]] std::unique_ptr<Box> open_box(const BoxOptions& options, const Names& inputs,
                                            const Budget& budget);

}  // namespace misstep
