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

Fields::Fields(std::vector<std::string> names, std::string_view noun, LogBuilder& log, std::size_t line)
    : log_(log), names_(std::move(names)) {
  const auto required = [&](const std::string& wanted, std::optional<std::size_t> found) {
    if (found) return *found;
    const std::string problem = wanted.empty()
                                    ? fmt::format("cannot tell which {} holds the events; give `event`", noun)
                                    : fmt::format("there is no {} {}", noun, excerpt(wanted));
    log.fail(line, fmt::format("{}; the {}s are {}", problem, noun, list_some(names_, 50)));
  };
  const auto choose = [&](const std::string& wanted, Usual usual) -> std::optional<std::size_t> {
    if (wanted.empty()) return find_usual(names_, usual);
    if (wanted == "none") return std::nullopt;
    return required(wanted, find_field(names_, wanted));
  };
  const LogOptions& options = log.options();
  event_ = required(options.event, find_event_field(names_, options));
  for (const std::string& key : options.cases.empty() ? std::vector<std::string>(1) : options.cases) {
    if (const auto field = choose(key, kCases)) keys_.push_back(*field);
  }
  label_ = choose(options.label, kLabels);
  lifecycle_ = find_usual(names_, kLifecycles);

  std::vector<std::string> times = options.times;
  if (times.size() == 1 && std::ranges::count(names_, times[0]) == 0) {
    const std::vector<std::string_view> parts = split(options.times[0], ',');
    times.assign(parts.begin(), parts.end());
  }
  if (times.size() > 2) throw UsageError("`time` takes one field, or a date and a time of day");
  if (const auto first = times.empty() ? std::nullopt : choose(times[0], kTimes))
    times_.push_back({{names_[*first]}, *first, times.size() == 2 ? choose(times[1], {}) : std::nullopt});
}

void Fields::start(const std::vector<std::string>& values) {
  started_ = true;
  if (log_.options().times.empty()) {
    std::vector<std::string> free = names_;
    for (const std::size_t key : keys_) free[key].clear();
    free[label_.value_or(event_)] = free[event_] = "";
    times_ = find_time_fields(free, values, find_usual(free, kTimes));
  }
  std::vector<TimeSource> sources;
  sources.reserve(times_.size());
  for (const TimeField& time : times_) sources.push_back(time.source);
  log_.use_times(sources);
  record_.keys.resize(keys_.size());
  record_.times.resize(times_.size());
  joined_.resize(times_.size());
}

bool has_case(const LogRecord& record, const LogBuilder& log, std::size_t line) {
  if (record.keys.empty() || !std::ranges::all_of(record.keys, &std::string_view::empty)) return true;
  if (log.options().expected.find(record.event) == kNone) return false;
  log.fail(line,
           fmt::format("the event {} has no case; fill it in, or name another field with `case`, or none",
                       excerpt(record.event)));
}

}  // namespace misstep
