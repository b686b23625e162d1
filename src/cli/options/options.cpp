#include "cli/options/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

namespace misstep::cli {
namespace {

template <class Number>
void assign_number(Number& target, const std::string& text, const std::string& names,
                   std::string_view wanted) {
  const char* const last = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), last, target);
  if (error != std::errc{} || stop != last || text.starts_with('-') || !std::isfinite(target)) {
    throw UsageError(fmt::format("{} is {}; write {}", names, excerpt(text), wanted));
  }
}

}  // namespace

Options::Entry& Options::add_entry(std::string_view spelling, std::string_view help) {
  const std::size_t space = std::min(spelling.find(' '), spelling.size());
  return entries_.emplace_back(Entry{std::string(spelling.substr(0, space)),
                                     std::string(trim(spelling.substr(space))), std::string(help)});
}

Options::Entry& Options::choice(std::string_view spelling, std::string& target,
                                std::vector<std::string> choices, std::string_view help) {
  Entry& entry = add_entry(spelling, help);
  entry.choices = std::move(choices);
  entry.set = [&target, names = entry.names, all = entry.choices](const std::string& text) {
    target = lower(text);
    if (std::find(all.begin(), all.end(), target) == all.end()) {
      throw UsageError(fmt::format("{} is {}; write one of {}", names, excerpt(text), join(all, ", ")));
    }
  };
  return entry;
}

void Options::assign(bool& target, const std::string& /*text*/, const std::string& /*names*/) {
  target = true;
}

void Options::assign(std::string& target, const std::string& text, const std::string& /*names*/) {
  target = text;
}

void Options::assign(std::vector<std::string>& target, const std::string& text,
                     const std::string& /*names*/) {
  target.push_back(text);
}

void Options::assign(std::uint32_t& target, const std::string& text, const std::string& names) {
  assign_number(target, text, names,
                fmt::format("a whole number from 0 to {}", std::numeric_limits<std::uint32_t>::max()));
}

void Options::assign(std::uint64_t& target, const std::string& text, const std::string& names) {
  assign_number(target, text, names, "a whole number from 0 on");
}

void Options::assign(double& target, const std::string& text, const std::string& names) {
  assign_number(target, text, names, "a number from 0 on, such as 2.5");
}

}  // namespace misstep::cli
