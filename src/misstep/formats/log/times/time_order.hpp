#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/formats/log/packed_times.hpp"
#include "misstep/model/log.hpp"

namespace misstep {

/// A field of times, and how sure it is that they say when the events happened.
struct TimeSource {
  enum class Trust : std::uint8_t {
    kGiven,     ///< by the user, or by a standard name: every event must have one
    kLikely,    ///< it sorts the cases if every event has one
    kPossible,  ///< it sorts nothing, but the order of the file must not contradict it
  };

  std::string name;
  Trust trust = Trust::kGiven;
};

/// Keeps the times of a log's events, and sorts its cases by them. Where that would take a guess (between
/// fields that disagree, or between readings of a date) it throws an `InputError` that asks.
class TimeOrder {
 public:
  explicit TimeOrder(std::string date_order) : date_order_(std::move(date_order)) {}

  /// Says what the times are that `add` gets from now on.
  void use(const std::vector<TimeSource>& sources);
  /// Takes the times of the last event of `log`, which may be of the `same_case` as the one before it.
  void add(std::span<const std::string_view> texts, const Log& log, bool same_case);
  /// For a log that is not kept: the time of the first source in seconds, if it has only one reading.
  [[nodiscard]] std::optional<double> seconds(std::span<const std::string_view> texts, const Location& where);

  [[nodiscard]] bool empty() const { return columns_.empty(); }
  /// Sorts each case's stretch of `order`, which lists the events of `log` case by case. It is stable.
  /// `interleaved` says that some case is not in one piece in the file.
  void sort(Log& log, std::span<Id> order, bool interleaved);

 private:
  struct Column {
    TimeSource source;
    TimeReader reader;
    PackedTimes packed;            // by event
    std::vector<Timestamp> times;  // the same, once they are needed
    // By reading of the dates: whether a time is before that of the event above it, in any case or in its
    // own.
    std::array<bool, 3> falls{};
    std::array<bool, 3> falls_within_case{};
    std::vector<DateOrder> readings;
    Id first_gap = kNone;    // the first event without a time
    std::string unreadable;  // the first text that is no time
    Id first_unreadable = kNone;

    void compare(const Timestamp& above, const Timestamp& time, bool same_case);
    void fill_up(std::size_t events);
    [[nodiscard]] bool is_in_order(bool interleaved) const;
    /// Of `events`, the first whose time is before an earlier one's; or `kNone`.
    [[nodiscard]] Id first_too_early(std::span<const Id> events, DateOrder reading) const;
  };

  void choose_sorting(const Log& log);
  bool sort_case(const Log& log, const Log::Case& of, std::span<Id> events) const;
  void check_case(const Log& log, const Log::Case& of, std::span<const Id> events) const;

  std::string date_order_;
  std::vector<Column> columns_;
  std::vector<const Column*> sorting_;  // later ones break ties
};

}  // namespace misstep
