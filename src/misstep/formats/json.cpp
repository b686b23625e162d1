#include "misstep/formats/json.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/scanner.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

// Before parsing, since each open bracket takes memory, and copying and printing recurse.
void check_depth(std::string_view text, Location where) {
  where.line = std::max<std::size_t>(where.line, 1);
  std::int64_t depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') quoted = !quoted;
    if (c == '\\') ++at;
    if (quoted) continue;
    if (c == '\n') ++where.line;
    if (c == ']' || c == '}') --depth;
    if ((c == '[' || c == '{') && ++depth > Scanner::kMaxDepth)
      throw InputError(where, fmt::format("nested more than {} deep", Scanner::kMaxDepth));
  }
}

}  // namespace

std::string json_text(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string json_line(const Json& value) { return json_text(value) + '\n'; }

Json parse_json(std::string_view text, const Location& start) {
  const auto cause = [](std::string_view message) {
    return "this is not JSON: " + printable(message.substr(message.find(": ") + 2, 200));
  };
  check_depth(text, start);
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    const std::string_view before = text.substr(0, std::max<std::size_t>(error.byte, 1) - 1);
    const auto lines = static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n'));
    throw InputError({start.file, std::max<std::size_t>(start.line, 1) + lines}, cause(error.what()));
  } catch (const Json::exception& error) {
    throw InputError(start, "this is not JSON: " + printable(error.what()));
  }
}

}  // namespace misstep
