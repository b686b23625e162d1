#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "misstep/base/process.hpp"
#include "misstep/box/box.hpp"
#include "misstep/box/limits.hpp"
#include "misstep/box/network.hpp"

namespace misstep {

/// A program or server that answers each line with one line.
struct LineSystem {
  Program program;
  std::optional<Address> server;          ///< instead of `program`
  std::optional<std::string> reset_word;  ///< without it, a reset restarts or reconnects
  std::uint32_t banner_lines = 0;         ///< sent before the first input, and ignored
  ReplyLimits limits;
};

/// An output is the reply without colours and the white space around it. Whatever would pair replies with the
/// wrong inputs throws `NoVerdict`: a line too many, half a line, a reply that was late or held in a buffer.
/// That may show only when a run ends, so `reset` and `diagnostics` throw it too; both end the run.
[[nodiscard]] std::unique_ptr<Box> line_box(LineSystem system, const Names& inputs, const Budget& budget);

}  // namespace misstep
