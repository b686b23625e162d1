#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/error.hpp"
#include "misstep/box/adapter/length_field.hpp"
#include "misstep/box/link/link.hpp"

namespace misstep::adapter {

/// Where a value is put, which decides how it is kept from being read as syntax there.
enum class Context {
  kRaw,
  kLine,    ///< a value with a line break is refused
  kCookie,  ///< and one with a semicolon
  kUrl,     ///< percent-encoded, also for a form
  kJson,    ///< escaped inside a string; outside one, a string unless it is a number, true, false or null
  kMarkup,
};

/// Bytes with holes, written `${name}`.
struct Template {
  struct Part {
    std::string text;  ///< the bytes, or the name of the hole
    bool is_hole = false;
    /// With this, a hole is a number in binary, and any other part is `inner` after its length plus `add`.
    std::optional<LengthField> field;
    std::vector<Part> inner;
    std::int64_t add = 0;
  };

  std::vector<Part> parts;
  Location where;

  /// In `text`, `$${` stands for `${`.
  [[nodiscard]] static Template from_text(std::string_view text, const Location& where);
  /// Pairs of hexadecimal digits, 'text', holes, numbers such as `${id:u16}`, and groups such as `u16( … )`
  /// or `u32+4( … )` that start with their length.
  [[nodiscard]] static Template from_hex(std::string_view text, const Location& where);

  [[nodiscard]] std::vector<std::string> holes() const;
  /// Every hole must be bound. Throws `NoVerdict` for a value that `context` cannot hold.
  [[nodiscard]] std::string fill(const Bindings& values, Context context = Context::kRaw) const;
};

/// `value` as it is, and as each `Context` would change it.
[[nodiscard]] std::vector<std::string> encodings(const std::string& value);

/// `text` with every byte percent-encoded but RFC 3986's unreserved ones and those in `also_keep`.
[[nodiscard]] std::string percent_encoded(std::string_view text, std::string_view also_keep = {});

}  // namespace misstep::adapter
