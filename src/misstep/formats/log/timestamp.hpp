#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace misstep {

/// A time, good only for sorting. A date such as 01/02/2024 is held under both of its readings.
struct Timestamp {
  std::int64_t seconds = 0;
  std::int32_t nanoseconds = 0;
  std::int32_t days_if_month_first = 0;  ///< to be added

  [[nodiscard]] std::pair<std::int64_t, std::int32_t> key(bool month_first) const {
    return {seconds + (month_first ? std::int64_t{days_if_month_first} * 86'400 : 0), nanoseconds};
  }
};

/// Reads the times of one log: numbers, ISO 8601, dates with slashes, dots or English names of months, and
/// times of day with AM or PM and a zone. It learns from them whether the day or the month comes first.
class TimeReader {
 public:
  /// `order` is "dmy", "mdy", or empty if it is not known.
  explicit TimeReader(std::string_view order) : day_first_(order != "mdy"), month_first_(order != "dmy") {}

  /// Nothing if `text` is no time, or cannot be in the same order as the dates before it.
  [[nodiscard]] std::optional<Timestamp> read(std::string_view text);

  [[nodiscard]] bool may_be_day_first() const { return day_first_; }
  [[nodiscard]] bool ambiguous() const { return day_first_ && month_first_ && !example_.empty(); }
  /// A date that has two readings.
  [[nodiscard]] const std::string& example() const { return example_; }

 private:
  bool day_first_;
  bool month_first_;
  std::string example_;
};

}  // namespace misstep
