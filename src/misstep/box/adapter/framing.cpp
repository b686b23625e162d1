#include "misstep/box/adapter/framing.hpp"

#include <algorithm>
#include <cstdint>

#include "misstep/base/text.hpp"

namespace misstep::adapter {
namespace {

std::size_t size_of(Lines /*framing*/, std::string_view bytes) {
  const std::size_t end = bytes.find('\n');
  return end == std::string_view::npos ? 0 : end + 1;
}

std::size_t size_of(const Pattern& end, std::string_view bytes) {
  return end.end_of_match(bytes).value_or(0);
}

std::size_t size_of(const LengthPrefix& prefix, std::string_view bytes) {
  const auto length = prefix.field.decode(bytes.substr(std::min<std::size_t>(prefix.at, bytes.size())));
  if (!length) return 0;
  const std::int64_t rest = std::max<std::int64_t>(0, static_cast<std::int64_t>(length->value) + prefix.add);
  const std::size_t size = prefix.at + length->bytes + rest;
  return size <= bytes.size() ? size : 0;
}

std::size_t size_of(Resp /*framing*/, std::string_view bytes) {
  const auto available = static_cast<std::int64_t>(bytes.size());
  std::size_t at = 0;
  for (std::int64_t missing = 1; missing > 0; --missing) {
    const std::size_t end = bytes.find("\r\n", at);
    if (end == std::string_view::npos) return 0;
    const char type = bytes[at];
    const std::int64_t number = parse_integer(bytes.substr(at + 1, end - at - 1)).value_or(-1);
    const std::int64_t count = std::min(number, available);
    at = end + 2;
    if (count < 0) continue;
    if (type == '$' || type == '!' || type == '=') at += count + 2;  // a string, by its length
    if (type == '*' || type == '~' || type == '>') missing += count;
    if (type == '%') missing += 2 * count;
    if (type == '|') missing += 2 * count + 1;  // attributes, then their value
  }
  return at <= bytes.size() ? at : 0;
}

}  // namespace

std::size_t frame_size(const Framing& framing, std::string_view bytes) {
  return std::visit([bytes](const auto& kind) { return size_of(kind, bytes); }, framing);
}

}  // namespace misstep::adapter
