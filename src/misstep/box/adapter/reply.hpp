#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/box/adapter/pattern.hpp"

namespace misstep::adapter {

/// What came back on one connection.
struct Heard {
  std::vector<Frame> frames;
  std::string_view ending;  ///< empty, or what cut it short: `Box::kCrash`, `kClosed` or `kSilence`
};

/// All that came back for one message.
struct Reply : Heard {
  std::vector<Heard> others;  ///< by connection, if there are several; that of the message is empty
};

/// Tests a frame and picks text from it. The parts that are set apply in this order.
struct Selector {
  std::string status;               ///< such as "404" or "4xx"
  std::string header;               ///< picks this header and not the body
  std::optional<std::string> json;  ///< picks the value at this JSON pointer
  std::optional<Pattern> match;

  /// The groups of `match`; `status`; and `value`: the first group, or else the match, or else all that was
  /// picked. Nothing if the frame does not fit.
  [[nodiscard]] std::optional<Bindings> select(const Frame& frame, const Secrets& secrets) const;
};

/// Names the frames that fit. One whose name is empty is left out of the output.
struct OutputRule {
  Selector selector;
  Template name;
};

struct Capture {
  std::string name;
  Selector selector;
};

/// The name that the first fitting rule gives `frame`; or else its status, or its text.
[[nodiscard]] std::string name_of(const std::vector<OutputRule>& rules, const Frame& frame,
                                  const Secrets& secrets);

/// For messages: the body without its line break, after the status if there is one.
[[nodiscard]] std::string shown(const Frame& frame);

/// Whether `pointer` is a JSON pointer (RFC 6901).
[[nodiscard]] bool is_json_pointer(const std::string& pointer);

/// `bytes` as one line of UTF-8: trimmed, with a space for each line break and `\xNN` for what is not text.
[[nodiscard]] std::string as_name(std::string_view bytes);

/// A line without the white space around it and the colours that programs add on a terminal.
[[nodiscard]] std::string line_as_name(std::string_view line);

}  // namespace misstep::adapter
