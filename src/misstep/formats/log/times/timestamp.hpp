#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "misstep/formats/log/times/time_zones.hpp"

namespace misstep {

/// Of the day, month and year in a date that has only numbers.
enum DateOrder : std::uint8_t { kDayFirst, kMonthFirst, kYearFirst };

/// A time, good only for sorting. A date such as 01/02/24 is held under each of its readings.
struct Timestamp {
  std::int64_t seconds = 0;
  std::int32_t nanoseconds = 0;
  std::int32_t days_if_month_first : 12 = 0;  ///< to be added
  std::int32_t days_if_year_first : 20 = 0;

  [[nodiscard]] std::pair<std::int64_t, std::int32_t> key(DateOrder order) const {
    const std::array<std::int64_t, 3> days{0, days_if_month_first, days_if_year_first};
    return {seconds + days[order] * 86'400, nanoseconds};
  }
};

/// What a text says of a time. A date at midnight counts as a date alone, since spreadsheets write it so.
enum class TimeKind : std::uint8_t { kNoTime, kNumber, kDate, kTimeOfDay, kDateAndTime };
[[nodiscard]] TimeKind kind_of_time(std::string_view text);

/// Reads the times of one log: numbers, ISO 8601, dates with slashes, dots or English names of months, and
/// times of day with AM or PM and a zone. It learns from them in which order their dates are written.
class TimeReader {
 public:
  /// `order` is "dmy", "mdy", "ymd", or empty if it is not known.
  explicit TimeReader(std::string_view order);

  /// Nothing if `text` is no time, or cannot be in the same order as the dates before it.
  [[nodiscard]] std::optional<Timestamp> read(std::string_view text);

  /// The orders that fit all dates: at least one, if all could be read. A year of two digits in front, which
  /// is rare, counts only if it brings the dates closer together than the other orders do.
  [[nodiscard]] std::vector<DateOrder> orders() const;
  /// A date that has several readings.
  [[nodiscard]] const std::string& example() const { return example_; }
  /// The seconds after which the times start again: a day if they have no date, a year if they have no year,
  /// and otherwise 0.
  [[nodiscard]] std::int64_t period() const { return period_; }

 private:
  struct Reading {
    bool fits = true;
    std::int32_t first_day = INT32_MAX;
    std::int32_t last_day = INT32_MIN;
  };

  /// The last time that took long to read, without its minutes and seconds. The next is often in the same
  /// hour.
  struct Hour {
    std::string before;
    std::string after;
    Timestamp start;
  };

  [[nodiscard]] std::optional<Timestamp> read_in_hour(std::string_view text) const;
  std::optional<Timestamp> read_slowly(std::string_view text);
  std::optional<Timestamp> read_date(const std::array<std::string_view, 3>& numbers);

  std::array<Reading, 3> readings_;  // by order
  TimeZones zones_;
  Hour hour_;
  std::string example_;
  std::int64_t period_ = 0;
};

}  // namespace misstep
