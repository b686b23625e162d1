#include "misstep/box/adapter/reply.hpp"

#include <fmt/core.h>
#include <simdjson.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"

namespace misstep::adapter {
namespace {

std::optional<std::string> json_value(const std::string& text, const std::string& pointer) {
  try {
    const Json document = parse_json(text, {});
    const Json& value = document.at(Json::json_pointer(pointer));
    return value.is_string() ? value.get<std::string>() : value.dump();
  } catch (const InputError&) {
    return std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

bool status_fits(std::string_view wanted, std::string_view status) {
  const auto fits = [](char want, char digit) { return want == 'x' || want == digit; };
  return wanted.empty() || std::equal(wanted.begin(), wanted.end(), status.begin(), status.end(), fits);
}

}  // namespace

std::optional<Bindings> Selector::select(const Frame& frame, const Secrets& secrets) const {
  if (!status_fits(status, frame.status) || (!header.empty() && !frame.headers.contains(header)))
    return std::nullopt;
  std::optional<std::string> picked = header.empty() ? frame.body : frame.headers.at(header);
  if (json) picked = json_value(*picked, *json);
  if (!picked) return std::nullopt;
  std::optional<Bindings> values =
      match ? match->groups(*picked, secrets) : Bindings{{"0", secrets.masked(*picked)}};
  if (!values) return std::nullopt;
  values->emplace("value", values->at(values->contains("1") ? "1" : "0"));
  values->emplace("status", frame.status);
  return values;
}

std::string name_of(const std::vector<OutputRule>& rules, const Frame& frame, const Secrets& secrets) {
  for (const OutputRule& rule : rules) {
    if (const std::optional<Bindings> found = rule.selector.select(frame, secrets))
      return as_name(rule.name.fill(*found));
  }
  return frame.status.empty() ? as_name(secrets.masked(frame.body)) : frame.status;
}

std::string shown(const Frame& frame) {
  const std::string body = frame.body.substr(0, frame.body.find_last_not_of("\r\n") + 1);
  return frame.status + (frame.status.empty() || body.empty() ? "" : " ") + body;
}

bool is_json_pointer(const std::string& pointer) {
  static const Pattern kPointer("^(?:/(?:[^~/]|~[01])*)*$", {});
  return kPointer.matches(pointer);
}

std::string as_name(std::string_view bytes) {
  const std::string text = replace_all(trim(bytes), "\r\n", "\n");
  const char* const data = text.data();
  const auto size = static_cast<std::int32_t>(text.size());
  std::string name;
  for (std::int32_t next = 0; next < size;) {
    const std::int32_t start = next;
    UChar32 letter = 0;
    U8_NEXT(data, next, size, letter);  // NOLINT(bugprone-inc-dec-in-conditions)
    const std::string_view spelling(data + start, next - start);
    if (letter == '\n' || letter == '\t') {
      name += ' ';
    } else if (letter >= ' ' && (letter < 0x7f || letter >= 0xa0)) {
      name += spelling;
    } else {
      for (const char byte : spelling) name += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    }
  }
  return name;
}

std::string line_as_name(std::string_view line) {
  std::string text(line);
  for (std::size_t at = 0; (at = text.find("\033[", at)) != std::string::npos;) {  // ECMA-48's SGR and EL
    const std::size_t last = text.find_first_not_of("0123456789;", at + 2);
    if (last == std::string::npos || (text[last] != 'm' && text[last] != 'K')) break;
    text.erase(at, last + 1 - at);
  }
  return simdjson::validate_utf8(text) ? std::string(trim(text)) : as_name(text);
}

}  // namespace misstep::adapter
