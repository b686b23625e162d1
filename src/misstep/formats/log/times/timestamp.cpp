#include "misstep/formats/log/times/timestamp.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

constexpr std::int64_t kDay = 86'400;
constexpr std::int32_t kBillion = 1'000'000'000;

bool is_ascii_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

bool eat(std::string_view& text, std::string_view any_of) {
  const bool found = !text.empty() && std::ranges::count(any_of, text[0]) > 0;
  if (found) text.remove_prefix(1);
  return found;
}

template <class Predicate>
std::string_view take_while(std::string_view& text, Predicate holds) {
  const std::string_view taken(text.begin(), std::ranges::find_if_not(text, holds));
  text.remove_prefix(taken.size());
  return taken;
}

std::string_view take_digits(std::string_view& text) { return take_while(text, is_digit); }

int value_of(std::string_view digits) {
  int value = 0;
  for (const char digit : digits.substr(0, 9)) value = 10 * value + (digit - '0');
  return value;
}

std::int32_t take_fraction(std::string_view& text) {
  if (text.size() < 2 || !is_digit(text[1]) || !eat(text, ".,:")) return 0;
  const std::string_view digits = take_digits(text);
  std::int32_t nanoseconds = value_of(digits);
  for (std::size_t length = digits.size(); length < 9; ++length) nanoseconds *= 10;
  return nanoseconds;
}

[[gnu::flatten]] std::optional<Timestamp> read_number(std::string_view text) {
  if (text.find(':') != std::string_view::npos) return std::nullopt;
  std::string_view rest = text;
  const auto whole = parse_integer(take_digits(rest));
  const std::int32_t fraction = take_fraction(rest);
  if (whole && rest.empty()) return Timestamp{*whole, fraction};
  double value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || stop != text.data() + text.size() || !(std::abs(value) < 9e18))
    return std::nullopt;
  const double floor = std::floor(value);
  return Timestamp{static_cast<std::int64_t>(floor), static_cast<std::int32_t>((value - floor) * kBillion)};
}

/// The place, from 1, of the name that `word` abbreviates; or 0.
template <std::size_t kCount>
int place_among(const std::array<std::string_view, kCount>& names, std::string_view word) {
  const auto found =
      std::ranges::find_if(names, [&](std::string_view name) { return name.starts_with(word); });
  return word.size() < 3 || found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

/// The parts of a written time, before it is known which number of its date is which.
struct Parts {
  std::array<std::string_view, 3> numbers;
  std::size_t count = 0;
  int named_month = 0;
  bool dotted = false;
  bool has_clock = false;
  int hour = 0;
  int seconds = 0;  // past the hour
  std::int32_t nanoseconds = 0;
  std::optional<int> offset;  // from UTC, in seconds
  std::string_view from_minutes;
  std::string_view zone;     // its name, which counts if there is no offset
  bool after_clock = false;  // no part of the date has come since, so a sign begins an offset

  bool read(std::string_view text) {
    // JavaScript ends a time with the long name of its zone, in parentheses.
    while (!text.empty() && !(offset && text[0] == '(')) {
      if (is_digit(text[0])) {
        if (!read_digits(text)) return false;
      } else if (is_ascii_letter(text[0])) {
        if (!read_word(text)) return false;
      } else if (after_clock && (text[0] == '+' || text[0] == '-')) {
        if (!read_offset(text)) return false;
      } else if (text.starts_with("\u00a0") || text.starts_with("\u202f")) {
        text.remove_prefix(text.starts_with("\u00a0") ? 2 : 3);
      } else {
        dotted |= text[0] == '.' && count == 1;
        if (!eat(text, " -/.,:[]()")) return false;
      }
    }
    return true;
  }

  [[nodiscard]] bool has_time_of_day() const { return hour != 0 || seconds != 0 || nanoseconds != 0; }

  bool read_digits(std::string_view& text) {
    const std::string_view digits = take_digits(text);
    after_clock = false;
    if (digits.size() <= 2 && text.starts_with(':') && !has_time_of_day()) {
      eat(text, ":");
      from_minutes = text;
      const std::string_view minute = take_digits(text);
      return read_clock(digits, minute, eat(text, ":") ? take_digits(text) : "0", text);
    }
    if (digits.size() == 6 && count == 3)
      return read_clock(digits.substr(0, 2), digits.substr(2, 2), digits.substr(4), text);
    if (digits.size() == 8 && count == 0) {
      numbers = {digits.substr(0, 4), digits.substr(4, 2), digits.substr(6)};
      count = 3;
      return true;
    }
    if (count == 3 || digits.size() > 4) return false;
    numbers[count++] = digits;
    return true;
  }

  bool read_clock(std::string_view hours, std::string_view minute, std::string_view second,
                  std::string_view& text) {
    has_clock = after_clock = true;
    hour = value_of(hours);
    nanoseconds = take_fraction(text);
    if (minute.empty() || hour > 24 || value_of(minute) > 59 || value_of(second) > 60) return false;
    seconds = 60 * value_of(minute) + value_of(second);
    return true;
  }

  bool read_offset(std::string_view& text) {
    const int sign = text[0] == '-' ? -1 : 1;
    text.remove_prefix(1);
    std::string_view hours = take_digits(text);
    std::string_view minutes = eat(text, ":") ? take_digits(text) : "";
    if (hours.size() == 4) minutes = std::exchange(hours, hours.substr(0, 2)).substr(2);
    if (hours.empty() || hours.size() > 2 || minutes.size() > 2) return false;
    offset = sign * (3600 * value_of(hours) + 60 * value_of(minutes));
    return true;
  }

  bool read_word(std::string_view& text) {
    using Text = std::string_view;
    static constexpr std::array<Text, 12> kMonths{"january",   "february", "march",    "april",
                                                  "may",       "june",     "july",     "august",
                                                  "september", "october",  "november", "december"};
    static constexpr std::array<Text, 7> kDays{"monday", "tuesday",  "wednesday", "thursday",
                                               "friday", "saturday", "sunday"};
    static constexpr std::array<Text, 9> kIgnored{"t", "z", "utc", "gmt", "at", "st", "nd", "rd", "th"};
    std::string_view from = text;
    const std::string_view written = take_while(text, is_ascii_letter);
    if (text.size() > 1 && text[0] == '/' && is_ascii_letter(text[1])) {
      zone = take_while(from, [](char c) { return is_word(c) || c == '/' || c == '-' || c == '+'; });
      text = from;
      return true;
    }
    const std::string word = lower(written);
    if (word == "am" || word == "pm") {
      hour = hour % 12 + (word == "pm" ? 12 : 0);
      return has_clock;
    }
    if (std::ranges::count(kIgnored, word) > 0 || place_among(kDays, word) > 0) return true;
    if (const int month = place_among(kMonths, word); month > 0) {
      after_clock = false;
      return std::exchange(named_month, month) == 0;
    }
    return has_clock && std::exchange(zone, written).empty();
  }
};

std::optional<std::int32_t> day_number(std::string_view year, int month, std::string_view day) {
  int full = value_of(year);
  if (year.size() <= 2) full += full < 69 ? 2000 : 1900;
  if (month > 12 || day.size() > 2) return std::nullopt;
  const auto date = std::chrono::year(full) / month / value_of(day);
  if (!date.ok()) return std::nullopt;
  return static_cast<std::int32_t>(std::chrono::sys_days(date).time_since_epoch().count());
}

/// The day of a date that has one reading. One without a year, as syslog writes it, lies in a leap year.
std::optional<std::int32_t> plain_day(const Parts& parts) {
  const auto& [first, second, third] = parts.numbers;
  if (parts.named_month > 0) {
    if (parts.count == 1) return day_number("2000", parts.named_month, first);
    if (parts.count != 2) return std::nullopt;
    return first.size() == 4 ? day_number(first, parts.named_month, second)
                             : day_number(second, parts.named_month, first);
  }
  if (parts.count == 0 && parts.has_clock) return 0;
  if (parts.count != 3) return std::nullopt;
  return first.size() == 4 ? day_number(first, value_of(second), third)
                           : day_number(third, value_of(second), first);
}

/// Takes "59:59", with any fraction.
std::optional<Timestamp> take_minutes(std::string_view& text) {
  const std::string_view minute = take_digits(text);
  const std::string_view second = eat(text, ":") ? take_digits(text) : "";
  if (minute.size() != 2 || second.size() != 2 || minute[0] > '5' || second[0] > '5') return std::nullopt;
  return Timestamp{60 * value_of(minute) + value_of(second), take_fraction(text)};
}

/// The quick way for what programs write: "2024-03-04T09:00:00", with any fraction, and "Z" or "+01:00".
[[gnu::flatten]] std::optional<Timestamp> read_rfc_3339(std::string_view text) {
  if (text.size() < 19 || text[4] != '-' || text[7] != '-' || (text[10] != 'T' && text[10] != ' ') ||
      text[13] != ':' || text[16] != ':')
    return std::nullopt;
  bool digits = true;
  const auto pair_at = [&](const char* at) {
    digits &= is_digit(at[0]) && is_digit(at[1]);
    return 10 * (at[0] - '0') + (at[1] - '0');
  };
  const char* const first = text.data();
  const auto date =
      std::chrono::year(100 * pair_at(first) + pair_at(first + 2)) / pair_at(first + 5) / pair_at(first + 8);
  const int hour = pair_at(first + 11);
  const int minute = pair_at(first + 14);
  const int second = pair_at(first + 17);
  text.remove_prefix(19);
  const std::int32_t fraction = take_fraction(text);
  int offset = 0;
  if (text.size() == 6 && (text[0] == '+' || text[0] == '-') && text[3] == ':') {
    offset = (text[0] == '-' ? -60 : 60) * (60 * pair_at(text.data() + 1) + pair_at(text.data() + 4));
  } else if (!text.empty() && text != "Z") {
    return std::nullopt;
  }
  if (!digits || !date.ok() || hour > 23 || minute > 59 || second > 60) return std::nullopt;
  const int of_day = 3600 * hour + 60 * minute + second - offset;
  return Timestamp{std::chrono::sys_days(date).time_since_epoch().count() * kDay + of_day, fraction};
}

}  // namespace

TimeKind kind_of_time(std::string_view text) {
  if (read_number(text)) return TimeKind::kNumber;
  Parts parts;
  if (!parts.read(text) || !TimeReader("").read(text)) return TimeKind::kNoTime;
  if (parts.count == 0) return TimeKind::kTimeOfDay;
  return parts.has_time_of_day() ? TimeKind::kDateAndTime : TimeKind::kDate;
}

TimeReader::TimeReader(std::string_view order)
    : readings_{{{order.empty() || order == "dmy"},
                 {order.empty() || order == "mdy"},
                 {order.empty() || order == "ymd"}}} {}

std::optional<Timestamp> TimeReader::read_date(const std::array<std::string_view, 3>& numbers) {
  const auto& [first, second, third] = numbers;
  const std::array days{day_number(third, value_of(second), first),
                        day_number(third, value_of(first), second),
                        day_number(first, value_of(second), third)};
  std::optional<std::int32_t> base;
  std::array<std::int32_t, 3> shifts{};
  for (std::size_t order = 0; order < days.size(); ++order) {
    Reading& reading = readings_[order];
    reading.fits &= days[order].has_value();
    if (!reading.fits) continue;
    const std::int32_t day = days[order].value_or(0);
    reading.first_day = std::min(reading.first_day, day);
    reading.last_day = std::max(reading.last_day, day);
    base = base.value_or(day);
    shifts[order] = day - *base;
  }
  if (!base) return std::nullopt;
  return Timestamp{*base * kDay, 0, shifts[kMonthFirst], shifts[kYearFirst]};
}

std::optional<Timestamp> TimeReader::read(std::string_view text) {
  if (const auto time = read_rfc_3339(text)) return time;
  if (const auto time = read_in_hour(text)) return time;
  return read_slowly(text);
}

[[gnu::flatten]] std::optional<Timestamp> TimeReader::read_in_hour(std::string_view text) const {
  if (hour_.before.empty() || !text.starts_with(hour_.before)) return std::nullopt;
  text.remove_prefix(hour_.before.size());
  const auto past = take_minutes(text);
  if (!past || text != hour_.after) return std::nullopt;
  Timestamp time = hour_.start;
  time.seconds += past->seconds;
  time.nanoseconds = past->nanoseconds;
  return time;
}

std::optional<Timestamp> TimeReader::read_slowly(std::string_view text) {
  if (const auto number = read_number(text)) return number;
  Parts parts;
  if (!parts.read(text)) return std::nullopt;
  std::optional<Timestamp> time;
  if (parts.count == 3 && parts.named_month == 0 && parts.numbers[0].size() <= 2 &&
      !(parts.dotted && readings_[kDayFirst].fits)) {
    time = read_date(parts.numbers);
    if (time && example_.empty() && (time->days_if_month_first != 0 || time->days_if_year_first != 0))
      example_ = text;
  } else if (const std::optional<std::int32_t> day = plain_day(parts)) {
    time = Timestamp{*day * kDay};
    if (parts.count < 2) period_ = parts.count == 0 ? kDay : 366 * kDay;
  }
  if (!time) return std::nullopt;
  time->seconds += parts.hour * 3600 + parts.seconds;
  time->nanoseconds = parts.nanoseconds;
  if (!parts.offset && !parts.zone.empty()) {
    parts.offset = zones_.offset(parts.zone, time->seconds);
    if (!parts.offset) return std::nullopt;
  }
  time->seconds -= parts.offset.value_or(0);
  if (!parts.from_minutes.empty()) {
    std::string_view rest = parts.from_minutes;
    if (const auto past = take_minutes(rest)) {
      hour_.before = text.substr(0, text.size() - parts.from_minutes.size());
      hour_.after = rest;
      hour_.start = *time;
      hour_.start.seconds -= past->seconds;
    }
  }
  return time;
}

std::vector<DateOrder> TimeReader::orders() const {
  const auto span = [&](DateOrder order) {
    return std::int64_t{readings_[order].last_day} - readings_[order].first_day;
  };
  std::vector<DateOrder> fitting;
  for (const DateOrder order : {kDayFirst, kMonthFirst, kYearFirst}) {
    const auto is_wider = [&](DateOrder other) { return span(other) > span(order); };
    if (readings_[order].fits && (order != kYearFirst || std::ranges::all_of(fitting, is_wider)))
      fitting.push_back(order);
  }
  return fitting;
}

}  // namespace misstep
