#include "misstep/formats/import/constants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "misstep/base/text.hpp"

namespace misstep::import {
namespace {

/// Returns false if `setting` is not NAME=VALUE. The first value of a name stays.
bool add_constant(std::string_view setting, Variables& constants) {
  const std::size_t sign = std::min(setting.find('='), setting.size());
  const std::string_view name = trim(setting.substr(0, sign));
  const std::string text = lower(trim(setting.substr(std::min(sign + 1, setting.size()))));
  const bool boolean = text == "true" || text == "false";
  const std::optional<Value> value = boolean               ? Value{text == "true"}
                                     : parse_integer(text) ? parse_integer(text)
                                                           : parse_delay(text);
  if (name.empty() || is_digit(name[0]) || !std::ranges::all_of(name, is_word) || !value ||
      *value > kMaxValue || *value < -kMaxValue) {
    return false;
  }
  if (constants.names.add(name) < constants.types.size()) return true;
  constants.types.push_back({boolean, *value, *value});
  constants.initial.push_back(*value);
  return true;
}

}  // namespace

Variables read_constants(std::string_view declared, const Location& where, const Constants& given) {
  const auto mistake = [](std::string_view setting) {
    return fmt::format("{} does not set a constant; write NAME=VALUE, with a whole number, true or false",
                       excerpt(setting));
  };
  Variables constants;
  for (const std::string& setting : given) {
    if (!add_constant(setting, constants)) throw UsageError(mistake(setting));
  }
  const std::string list = replace_all(declared, ",", ";");
  for (const std::string_view setting : split(list, ';')) {
    if (!trim(setting).empty() && !add_constant(setting, constants))
      throw InputError(where, mistake(trim(setting)));
  }
  return constants;
}

bool looks_like_constant(std::string_view name) {
  const std::string plain = lower(name);
  return std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; }) ||
         plain.starts_with("max") || plain.ends_with("max") || plain == "min" || plain.starts_with("min_") ||
         plain.ends_with("limit") || plain.ends_with("threshold") || plain.ends_with("capacity");
}

Milliseconds timer_delay(std::string_view event, const Variables& constants) {
  constexpr std::string_view kAfter = "after";
  if (lower(event.substr(0, kAfter.size())) != kAfter) return -1;
  std::string_view length = trim(event.substr(kAfter.size()));
  if (length.starts_with('(') && length.ends_with(')')) {
    length = trim(length.substr(1, length.size() - 2));
    if (const Id constant = constants.names.find(length); constant != kNone)
      return std::max<Milliseconds>(constants.initial[constant], -1);
  }
  return parse_delay(length).value_or(-1);
}

}  // namespace misstep::import
