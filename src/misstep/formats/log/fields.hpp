#pragma once

#include <optional>
#include <span>

#include "misstep/formats/log/builder.hpp"
#include "misstep/formats/log/times/time_fields.hpp"

namespace misstep {

/// The field that `wanted` means: the one so named, else one that differs only in letter case and
/// punctuation, else the column with that number.
[[nodiscard]] std::optional<std::size_t> find_field(std::span<const std::string> names,
                                                    std::string_view wanted);
/// The field of the events: the one that the options ask for, or else one with a usual name.
[[nodiscard]] std::optional<std::size_t> find_event_field(std::span<const std::string> names,
                                                          const LogOptions& options);
/// Whether fields of events, cases, labels or times are usually called so.
[[nodiscard]] bool is_usual_field(const std::string& name);

/// Which fields of a file's records say what, as places in a list of names.
class Fields {
 public:
  /// Takes the fields that the options ask for, and for the rest those with usual names. If one is missing,
  /// throws an `InputError` at `line` that lists the `noun`s there are.
  Fields(std::vector<std::string> names, std::string_view noun, LogBuilder& log, std::size_t line);

  [[nodiscard]] std::size_t event() const { return event_; }
  [[nodiscard]] const std::vector<std::size_t>& keys() const { return keys_; }

  /// The record in which `value(field)` is the text of a field. Valid until the next call. The first record
  /// helps to find the times.
  template <class Value>
  const LogRecord& record(const Value& value) {
    if (!started_) {
      std::vector<std::string> values;
      for (std::size_t field = 0; field < names_.size(); ++field) values.emplace_back(value(field));
      start(values);
    }
    record_.event = value(event_);
    for (std::size_t at = 0; at < keys_.size(); ++at) record_.keys[at] = value(keys_[at]);
    if (label_) record_.label = value(*label_);
    if (lifecycle_) record_.lifecycle = value(*lifecycle_);
    for (std::size_t at = 0; at < times_.size(); ++at) {
      std::string_view& time = record_.times[at] = value(times_[at].field);
      if (const auto second = times_[at].second; second && !time.empty())
        time = joined_[at].assign(time).append(1, ' ').append(value(*second));
    }
    return record_;
  }

 private:
  void start(const std::vector<std::string>& values);

  LogBuilder& log_;
  std::vector<std::string> names_;
  std::size_t event_ = 0;
  std::vector<std::size_t> keys_;
  std::optional<std::size_t> label_;
  std::optional<std::size_t> lifecycle_;
  std::vector<TimeField> times_;
  std::vector<std::string> joined_;  // by time: its date and its time of day
  bool started_ = false;
  LogRecord record_;
};

/// False if `record` has keys and all are empty. Throws if that is so although its event is an expected one.
[[nodiscard]] bool has_case(const LogRecord& record, const LogBuilder& log, std::size_t line);

}  // namespace misstep
