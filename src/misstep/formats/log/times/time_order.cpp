#include "misstep/formats/log/times/time_order.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

using Trust = TimeSource::Trust;

constexpr std::int64_t kNoSeconds = INT64_MIN;
constexpr std::string_view kKeepOrder = "give `time none` to keep the order of the file";

[[noreturn]] void refuse_time(const Location& where, std::string_view text) {
  throw InputError(where,
                   fmt::format("{}; write times like 2024-01-31 13:45:00, or {}",
                               text.empty() ? "the time is missing" : "cannot read the time " + excerpt(text),
                               kKeepOrder));
}

/// Times without a date start again after `period`. Sorting across such a place would be wrong.
void refuse_wrapped(const Log& log, const Log::Case& of, std::span<const Id> events,
                    const std::vector<Timestamp>& times, std::int64_t period) {
  const auto seconds = [&](Id event) { return static_cast<double>(times[event].seconds); };
  const auto wraps = [&](Id one, Id next) {
    return 2 * std::abs(seconds(one) - seconds(next)) > static_cast<double>(period);
  };
  if (period == 0 || std::ranges::is_sorted(events, {}, seconds)) return;
  const auto last = std::ranges::adjacent_find(events, wraps);
  if (last == events.end()) return;
  throw InputError(
      log.where(log.lines[last[1]]),
      fmt::format("the times have no {}, and those of case {} may start again here; write whole dates, or {}",
                  period > 86'400 ? "year" : "date", excerpt(of.name), kKeepOrder));
}

}  // namespace

void TimeOrder::Column::fill_up(std::size_t events) {
  while (packed.size() < events) {
    first_gap = std::min(first_gap, static_cast<Id>(packed.size()));
    packed.push_back({kNoSeconds});
  }
}

[[gnu::flatten]] inline void TimeOrder::Column::compare(const Timestamp& above, const Timestamp& time,
                                                        bool same_case) {
  if (above.days_if_month_first == time.days_if_month_first &&
      above.days_if_year_first == time.days_if_year_first && above.key(kDayFirst) <= time.key(kDayFirst))
    return;
  for (const DateOrder reading : {kDayFirst, kMonthFirst, kYearFirst}) {
    if (above.key(reading) <= time.key(reading)) continue;
    falls[reading] = true;
    falls_within_case[reading] |= same_case;
  }
}

bool TimeOrder::Column::is_in_order(bool interleaved) const {
  return first_gap == kNone && std::ranges::none_of(readings, [&](DateOrder reading) {
           return (interleaved ? falls : falls_within_case)[reading];
         });
}

Id TimeOrder::Column::first_too_early(std::span<const Id> events, DateOrder reading) const {
  std::pair<std::int64_t, std::int32_t> latest{kNoSeconds, 0};
  for (const Id event : events) {
    if (times[event].seconds == kNoSeconds) continue;
    if (times[event].key(reading) < latest) return event;
    latest = times[event].key(reading);
  }
  return kNone;
}

void TimeOrder::use(const std::vector<TimeSource>& sources) {
  for (std::size_t at = columns_.size(); at < sources.size(); ++at)
    columns_.push_back({sources[at], TimeReader(date_order_)});
}

void TimeOrder::add(std::span<const std::string_view> texts, const Log& log, bool same_case) {
  const auto event = static_cast<Id>(log.events.size() - 1);
  for (std::size_t at = 0; at < texts.size(); ++at) {
    Column& column = columns_[at];
    if (const std::optional<Timestamp> time = column.reader.read(texts[at])) {
      if (event > 0) column.compare(column.packed.back(), *time, same_case);
      column.fill_up(event);
      column.packed.push_back(*time);
    } else if (column.source.trust == Trust::kGiven) {
      refuse_time(log.where(log.lines[event]), texts[at]);
    } else if (!texts[at].empty() && column.first_unreadable == kNone) {
      column.unreadable = texts[at];
      column.first_unreadable = event;
    }
  }
}

std::optional<double> TimeOrder::seconds(std::span<const std::string_view> texts, const Location& where) {
  if (texts.empty() || columns_[0].source.trust == Trust::kPossible) return std::nullopt;
  TimeReader& reader = columns_[0].reader;
  const std::optional<Timestamp> time = reader.read(texts[0]);
  if (!time && columns_[0].source.trust == Trust::kGiven) refuse_time(where, texts[0]);
  if (!time || reader.period() != 0 || (!reader.example().empty() && reader.orders().size() > 1))
    return std::nullopt;
  const DateOrder reading = reader.example().empty() ? kDayFirst : reader.orders().at(0);
  double value = static_cast<double>(time->key(reading).first) + 1e-9 * time->nanoseconds;
  // No date is that many seconds from 1970, so such a number counts milli-, micro- or nanoseconds.
  while (value > 1e11) value /= 1000;
  return value;
}

void TimeOrder::choose_sorting(const Log& log) {
  std::erase_if(columns_, [](const Column& column) {
    return column.source.trust == Trust::kPossible && column.first_unreadable != kNone;
  });
  for (Column& column : columns_) {
    column.fill_up(log.events.size());
    column.readings = column.reader.orders();
    if (column.readings.empty() || column.reader.example().empty()) column.readings.resize(1);
    if (column.first_gap == kNone) {
      if (column.source.trust != Trust::kPossible) sorting_.push_back(&column);
    } else if (column.source.trust == Trust::kGiven) {
      throw InputError(log.where(log.lines[column.first_gap]),
                       "only some of the logs have times; give `time none`, or one log at a time");
    }
  }
  for (const Column& column : columns_) {
    if (sorting_.empty() && column.first_unreadable != kNone)
      refuse_time(log.where(log.lines[column.first_unreadable]), column.unreadable);
  }
}

/// Returns whether that changed anything.
bool TimeOrder::sort_case(const Log& log, const Log::Case& of, std::span<Id> events) const {
  const auto in_order = [&](const Column* column) {
    return std::ranges::all_of(column->readings, [&](DateOrder reading) {
      return column->first_too_early(events, reading) == kNone;
    });
  };
  if (std::ranges::all_of(sorting_, in_order)) return false;
  const auto sorted = [&](std::size_t choice) {
    std::vector<Id> order(events.begin(), events.end());
    for (auto column = sorting_.rbegin(); column != sorting_.rend(); ++column) {
      const DateOrder reading = (*column)->readings[std::min(choice, (*column)->readings.size() - 1)];
      std::ranges::stable_sort(order, {}, [&](Id event) { return (*column)->times[event].key(reading); });
    }
    return order;
  };
  const std::vector<Id> order = sorted(0);
  for (const Column* column : sorting_) {
    refuse_wrapped(log, of, events, column->times, column->reader.period());
    for (std::size_t other = 1; other < column->readings.size(); ++other) {
      if (order == sorted(other)) continue;
      throw InputError(log.where(of.line),
                       fmt::format("the order of case {} depends on how to read dates like {}; give "
                                   "`date_order dmy`{}",
                                   excerpt(of.name), excerpt(column->reader.example()),
                                   column->readings.back() == kYearFirst ? ", mdy or ymd" : " or mdy"));
    }
  }
  std::ranges::copy(order, events.begin());
  return true;
}

void TimeOrder::check_case(const Log& log, const Log::Case& of, std::span<const Id> events) const {
  for (const Column& column : columns_) {
    if (!sorting_.empty() && &column == sorting_[0]) continue;
    const auto fits = [&](DateOrder reading) { return column.first_too_early(events, reading) == kNone; };
    if (std::ranges::any_of(column.readings, fits)) continue;
    const Location where = log.where(log.lines[column.first_too_early(events, column.readings[0])]);
    const std::string name = excerpt(column.source.name);
    if (!sorting_.empty()) {
      throw InputError(where,
                       fmt::format("{} and {} put case {} in different orders; choose one with `time`, or {}",
                                   excerpt(sorting_[0]->source.name), name, excerpt(of.name), kKeepOrder));
    }
    if (column.first_gap != kNone && column.source.trust == Trust::kLikely) {
      throw InputError(log.where(log.lines[column.first_gap]),
                       fmt::format("case {} is out of order by {}, which is missing here; fill it in, or {}",
                                   excerpt(of.name), name, kKeepOrder));
    }
    throw InputError(where, fmt::format("case {} is out of order by {}; if that is the time of the events, "
                                        "name it with `time`, or else {}",
                                        excerpt(of.name), name, kKeepOrder));
  }
}

void TimeOrder::sort(Log& log, std::span<Id> order, bool interleaved) {
  choose_sorting(log);
  if (std::ranges::all_of(columns_, [&](const Column& column) { return column.is_in_order(interleaved); }))
    return;
  for (Column& column : columns_) column.times = std::exchange(column.packed, {}).unpacked();
  std::uint64_t changed = 0;
  for (const Log::Case& of : log.cases) {
    const std::span<Id> events = order.subspan(of.first, of.size);
    changed += sort_case(log, of, events) ? 1 : 0;
    check_case(log, of, events);
  }
  if (changed > 0 && sorting_[0]->source.trust == Trust::kLikely) {
    log.notes.push_back(fmt::format("{}:1: sorted {} by {}", log.files[0].path, counted(changed, "case"),
                                    excerpt(sorting_[0]->source.name)));
  }
}

}  // namespace misstep
