#include "misstep/formats/log/fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

using Usual = std::span<const char* const>;
constexpr std::array kEvents{"concept:name", "event", "activity", "event name", "activity name", "action"};
constexpr std::array kCases{"case:concept:name", "case", "case id", "trace", "trace id"};
constexpr std::array kLabels{"label"};
constexpr std::array kTimes{"time:timestamp", "timestamp", "complete timestamp"};
constexpr std::array kLifecycles{"lifecycle:transition", "lifecycle"};

std::string plain(std::string_view name) {
  std::string letters = lower(name);
  std::erase_if(letters, [](char c) { return !is_word(c) || c == '_'; });
  return letters;
}

std::optional<std::size_t> find_usual(std::span<const std::string> names, Usual usual) {
  for (const char* const name : usual) {
    if (const auto found = find_field(names, name)) return found;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::size_t> find_field(std::span<const std::string> names, std::string_view wanted) {
  auto found = std::ranges::find(names, wanted);
  if (found == names.end() && !plain(wanted).empty()) found = std::ranges::find(names, plain(wanted), plain);
  if (found != names.end()) return found - names.begin();
  const auto number = parse_integer(wanted);
  if (number && *number >= 1 && *number <= std::ssize(names)) return *number - 1;
  return std::nullopt;
}

std::optional<std::size_t> find_event_field(std::span<const std::string> names, const LogOptions& options) {
  return options.event.empty() ? find_usual(names, kEvents) : find_field(names, options.event);
}

bool is_usual_field(const std::string& name) {
  return std::ranges::any_of(std::array<Usual, 4>{kEvents, kCases, kLabels, kTimes},
                             [&](Usual usual) { return find_usual({&name, 1}, usual).has_value(); });
}

Fields choose_fields(std::span<const std::string> names, std::string_view noun, const LogBuilder& log,
                     std::size_t line) {
  const auto required = [&](const std::string& wanted, std::optional<std::size_t> found) {
    if (found) return *found;
    const std::string problem = wanted.empty()
                                    ? fmt::format("cannot tell which {} holds the events; give --event", noun)
                                    : fmt::format("there is no {} {}", noun, excerpt(wanted));
    log.fail(line, fmt::format("{}; the {}s are {}", problem, noun, list_some(names, 50)));
  };
  const auto choose = [&](const std::string& wanted, Usual usual) -> std::optional<std::size_t> {
    if (wanted.empty()) return find_usual(names, usual);
    if (wanted == "none") return std::nullopt;
    return required(wanted, find_field(names, wanted));
  };
  const LogOptions& options = log.options();
  Fields fields{.event = required(options.event, find_event_field(names, options))};
  for (const std::string& key : options.cases.empty() ? std::vector<std::string>(1) : options.cases) {
    if (const auto field = choose(key, kCases)) fields.keys.push_back(*field);
  }
  fields.label = choose(options.label, kLabels);
  fields.time = choose(options.time, kTimes);
  fields.lifecycle = find_usual(names, kLifecycles);
  return fields;
}

bool has_case(const LogBuilder::Record& record, const LogBuilder& log, std::size_t line) {
  if (record.keys.empty() || !std::ranges::all_of(record.keys, &std::string_view::empty)) return true;
  if (log.options().expected.find(record.event) == kNone) return false;
  log.fail(line, fmt::format("the event {} has no case", excerpt(record.event)));
}

}  // namespace misstep
