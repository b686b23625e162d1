#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <variant>

#include "misstep/box/adapter/length_field.hpp"
#include "misstep/box/adapter/pattern.hpp"

namespace misstep::adapter {

/// A frame has `at` bytes, a length field, and then that many bytes plus `add`.
struct LengthPrefix {
  LengthField field;
  int at = 0;
  int add = 0;
};

/// A frame is one value of the Redis serialization protocol, version 2 or 3.
struct Resp {};

/// A frame ends with a line feed.
struct Lines {};

/// How a stream of bytes falls into frames. With a `Pattern`, a frame ends where its first match does.
using Framing = std::variant<Lines, Resp, LengthPrefix, Pattern>;

/// The size of the frame that `bytes` starts with, or 0 if it is not all there yet.
[[nodiscard]] std::size_t frame_size(const Framing& framing, std::string_view bytes);

}  // namespace misstep::adapter
