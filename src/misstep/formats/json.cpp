#include "misstep/formats/json.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/scanner.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

// The parser does not recurse, but copying and printing do.
bool deeper_than(const Json& value, int levels) {
  if (!value.is_structured()) return false;
  return levels == 0 || std::any_of(value.begin(), value.end(),
                                    [&](const Json& part) { return deeper_than(part, levels - 1); });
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
  try {
    Json value = Json::parse(text);
    if (deeper_than(value, Scanner::kMaxDepth))
      throw InputError(start, fmt::format("nested more than {} deep", Scanner::kMaxDepth));
    return value;
  } catch (const Json::parse_error& error) {
    const std::string_view before = text.substr(0, std::max<std::size_t>(error.byte, 1) - 1);
    const auto lines = static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n'));
    throw InputError({start.file, std::max<std::size_t>(start.line, 1) + lines}, cause(error.what()));
  } catch (const Json::exception& error) {
    throw InputError(start, "this is not JSON: " + printable(error.what()));
  }
}

}  // namespace misstep
