#include "misstep/formats/log/builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numeric>

#include "misstep/base/large_vector.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

constexpr std::size_t kMaxKeptText = std::size_t{16} << 20;
constexpr std::size_t kMaxLogEvents = 500'000'000;
constexpr std::size_t kMaxLogCases = 30'000'000;

template <class List>
void reorder(List& values, const std::vector<Id>& order) {
  List ordered;
  ordered.reserve(order.size());
  for (const Id index : order) ordered.push_back(values[index]);
  values = std::move(ordered);
}

}  // namespace

LogBuilder::LogBuilder(const LogOptions& options, bool several_files, const Budget& budget)
    : options_(options), several_files_(several_files), budget_(budget), clock_(options.date_order) {}

void LogBuilder::begin_file(const std::string& path) {
  log_.files.push_back({path, static_cast<std::uint32_t>(lines_before_)});
  last_line_ = 1;
  events_before_ = log_.events.size();
  file_case_ = kNone;
}

void LogBuilder::end_file() {
  if (log_.events.size() == events_before_) {
    if (other_lifecycles_ == 0) fail(0, "the log holds no events");
    fail(0, fmt::format("no event has the lifecycle {}; there are {}", excerpt(options_.lifecycle),
                        list_some(lifecycles_.all())));
  }
  check();
  lines_before_ += last_line_;
}

void LogBuilder::check() const {
  budget_.check();
  const auto bound = [&](std::size_t count, std::size_t most, std::string_view noun) {
    if (count > most) fail(last_line_, fmt::format("the log is over the limit of {}", counted(most, noun)));
  };
  bound(log_.events.size(), kMaxLogEvents, "event");
  bound(log_.cases.size(), kMaxLogCases, "case");
  bound(lines_before_ + last_line_, kNone - 1, "line");
}

void LogBuilder::fail(std::size_t line, std::string_view cause) const {
  throw InputError({path(), line}, cause);
}

void LogBuilder::note(std::size_t line, std::string_view text) {
  log_.notes.push_back(fmt::format("{}:{}: {}", path(), std::max<std::size_t>(line, 1), text));
}

void LogBuilder::skipped(std::uint64_t count, std::string_view lack) {
  log_.skipped_lines += count;
  if (count > 0) note(0, fmt::format("skipped {} without {}", counted(count, "line"), lack));
}

void LogBuilder::for_each_line(const std::function<void(std::string_view, std::size_t)>& visit) {
  Log::File& file = log_.files.back();
  file.has_records = true;
  LineReader reader(file.path, options_.encoding);
  std::error_code ignored;
  const bool keep = file.path == "-" || !std::filesystem::is_regular_file(file.path, ignored);
  for (std::string_view line; reader.next(line);) {
    if (reader.number() % 1024 == 0) check();
    if (keep && file.kept_text.size() < kMaxKeptText) file.kept_text.append(line).push_back('\n');
    visit(line, reader.number());
  }
}

Id LogBuilder::new_case(std::string_view name, std::size_t line) {
  const std::string file = several_files_ ? path() + (name.empty() ? "" : ":") : "";
  log_.cases.push_back({.name = file + std::string(name), .line = counted_on(line)});
  return static_cast<Id>(log_.cases.size() - 1);
}

Id LogBuilder::keyed_case(std::span<const std::string_view> keys, std::size_t line) {
  if (keys.empty()) return file_case_ = file_case_ == kNone ? new_case("", line) : file_case_;
  key_.clear();
  for (const std::string_view key : keys) key_.append(key).push_back('\0');
  key_.pop_back();
  const Id number = keys_.add(key_);
  if (number == keyed_cases_.size()) {
    keyed_cases_.push_back(static_cast<Id>(log_.cases.size()));
    log_.cases.push_back({.name = replace_all(key_, {"\0", 1}, ","), .line = counted_on(line)});
  }
  const Log::Case& found = log_.cases[keyed_cases_[number]];
  if (found.line <= lines_before_ && !std::exchange(spans_files_, true)) {
    note(line, fmt::format("case {} goes on from {}; to keep files apart, give one at a time",
                           excerpt(found.name), log_.where(found.line).file));
  }
  return keyed_cases_[number];
}

void LogBuilder::expect_events(std::size_t count) {
  if (several_files_) return;
  reserve_large(log_.events, log_.events.size() + count);
  log_.lines.reserve(log_.events.capacity());
}

void LogBuilder::switch_to(Id of) {
  if (case_of_.empty() && current_case_ != kNone) {
    Log::Case& left = log_.cases[current_case_];
    left.size = static_cast<Id>(log_.events.size() - left.first);
    for (Id earlier = 0; of < current_case_ && earlier <= current_case_; ++earlier) {
      case_of_.insert(case_of_.end(), log_.cases[earlier].size, earlier);
    }
  }
  log_.cases[of].first = static_cast<Id>(log_.events.size());
  current_case_ = of;
}

void LogBuilder::set_label(std::string_view label) {
  if (label.empty()) return;
  log_.event_labels.resize(log_.events.size(), kNone);
  log_.event_labels.back() = log_.labels.add(label);
}

bool LogBuilder::keeps(std::string_view lifecycle) {
  const std::string stage = lifecycle.empty() ? "complete" : lower(lifecycle);
  lifecycles_.add(stage);
  const bool wanted =
      options_.lifecycle.empty() || options_.lifecycle == "all" || stage == lower(options_.lifecycle);
  if (!wanted) ++other_lifecycles_;
  return wanted;
}

void LogBuilder::add(Id of, const Record& record, std::size_t line) {
  if (!keeps(record.lifecycle)) return;
  add(of, event_named(record.event), line);
  set_label(record.label);
  if (!record.time) return;
  const std::optional<Timestamp> time = clock_.read(*record.time);
  if (!time) {
    fail(line,
         fmt::format(
             "{}; write times like 2024-01-31 13:45:00, or give --time none to keep the order of the file",
             record.time->empty() ? "the time is missing" : "cannot read the time " + excerpt(*record.time)));
  }
  times_.push_back(*time);
}

void LogBuilder::count_cases() {
  if (case_of_.empty()) {
    Log::Case& last = log_.cases[current_case_];
    last.size = static_cast<Id>(log_.events.size() - last.first);
    return;
  }
  for (Log::Case& each : log_.cases) each.size = 0;
  for (const Id of : case_of_) ++log_.cases[of].size;
  Id first = 0;
  for (Log::Case& each : log_.cases) each.first = std::exchange(first, first + each.size);
}

void LogBuilder::refuse_wrapped_times(const Log::Case& of, std::span<const Id> events) const {
  const auto seconds = [&](Id event) { return static_cast<double>(times_[event].seconds); };
  const auto wraps = [&](Id one, Id next) {
    return 2 * std::abs(seconds(one) - seconds(next)) > static_cast<double>(clock_.period());
  };
  if (clock_.period() == 0 || std::ranges::is_sorted(events, {}, seconds)) return;
  const auto last = std::ranges::adjacent_find(events, wraps);
  if (last == events.end()) return;
  throw InputError(
      log_.where(log_.lines[last[1]]),
      fmt::format("the times have no {}, and those of case {} may start again here; write whole dates, "
                  "or give --time none to keep the order of the file",
                  clock_.period() > 86'400 ? "year" : "date", excerpt(of.name)));
}

void LogBuilder::sort_by_time(const Log::Case& of, std::span<Id> events,
                              std::span<const DateOrder> readings) const {
  const auto sorted = [&](DateOrder reading) {
    std::vector<Id> order(events.begin(), events.end());
    std::ranges::stable_sort(order, {}, [&](Id event) { return times_[event].key(reading); });
    return order;
  };
  refuse_wrapped_times(of, events);
  const std::vector<Id> order = sorted(readings[0]);
  for (const DateOrder other : readings.subspan(1)) {
    if (clock_.example().empty() || order == sorted(other)) continue;
    throw InputError(
        log_.where(of.line),
        fmt::format("the order of case {} depends on how to read dates like {}; give --date-order {}",
                    excerpt(of.name), excerpt(clock_.example()),
                    readings.back() == kYearFirst ? "dmy, mdy or ymd" : "dmy or mdy"));
  }
  std::ranges::copy(order, events.begin());
}

std::vector<Id> LogBuilder::order_of_events() {
  std::vector<Id> order(log_.events.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<Id> placed(log_.cases.size());
  for (Id event = 0; event < case_of_.size(); ++event) {
    order[log_.cases[case_of_[event]].first + placed[case_of_[event]]++] = event;
  }
  case_of_ = std::vector<Id>();
  if (times_.empty()) return order;
  if (times_.size() != order.size())
    fail(0, "only some of the logs have times; give --time none, or one at a time");
  const std::vector<DateOrder> readings = clock_.orders();
  for (const Log::Case& each : log_.cases)
    sort_by_time(each, std::span(order).subspan(each.first, each.size), readings);
  return order;
}

Log LogBuilder::finish() {
  if (log_.files.empty()) throw UsageError("give a log");
  if (other_lifecycles_ > 0)
    note(0, fmt::format("skipped {} of other lifecycles", counted(other_lifecycles_, "event")));
  if (options_.lifecycle.empty() && lifecycles_.size() > 1) {
    note(0, fmt::format("events of the lifecycles {} all count; --lifecycle picks one",
                        list_some(lifecycles_.all())));
  }
  if (!log_.event_labels.empty()) log_.event_labels.resize(log_.events.size(), kNone);
  count_cases();
  if (!case_of_.empty() || !times_.empty()) {
    const std::vector<Id> order = order_of_events();
    reorder(log_.events, order);
    reorder(log_.lines, order);
    if (!log_.event_labels.empty()) reorder(log_.event_labels, order);
  }
  return std::move(log_);
}

}  // namespace misstep
