#pragma once

#include <functional>

#include "misstep/base/input_file.hpp"
#include "misstep/formats/log/log_file.hpp"
#include "misstep/formats/log/timestamp.hpp"

namespace misstep {

/// Collects the events that readers find, in any order of cases, and makes a `Log` of them.
class LogBuilder {
 public:
  /// What one line of a table says. An empty `keys` puts it in the file's one case.
  struct Record {
    std::string_view event;
    std::vector<std::string_view> keys;
    std::string_view label;
    std::optional<std::string_view> time;
    std::string_view lifecycle;
  };

  LogBuilder(const LogOptions& options, bool several_files, const Budget& budget);

  void begin_file(const std::string& path);
  void end_file();
  [[nodiscard]] Log finish();

  [[nodiscard]] const LogOptions& options() const { return options_; }
  /// Throws if time is up or the log has passed a limit. Readers call it every so often.
  void check() const;
  [[nodiscard]] const std::string& path() const { return log_.files.back().path; }
  [[noreturn]] void fail(std::size_t line, std::string_view cause) const;
  void note(std::size_t line, std::string_view text);
  /// Counts `count` lines that hold no event, for the reason that they `lack` something.
  void skipped(std::uint64_t count, std::string_view lack);

  /// Calls `visit(text, number)` on each line, for a format whose lines are records.
  void for_each_line(const std::function<void(std::string_view, std::size_t)>& visit);

  /// A case of its own, whatever its name.
  Id new_case(std::string_view name, std::size_t line);
  /// The one case of all the records with these keys.
  Id keyed_case(std::span<const std::string_view> keys, std::size_t line);

  /// Makes room for `count` more events, so that the lists need not be copied as they grow.
  void expect_events(std::size_t count);
  [[nodiscard]] std::size_t events_in_file() const { return log_.events.size() - events_before_; }
  Id event_named(std::string_view name) { return log_.names.add(name); }
  void add(Id of, Id event, std::size_t line) {
    if (of != current_case_) switch_to(of);
    if (!case_of_.empty()) case_of_.push_back(of);
    log_.events.push_back(event);
    log_.lines.push_back(counted_on(line));
  }
  /// Of the event last added.
  void set_label(std::string_view label);
  /// Whether an event with that `lifecycle:transition` is wanted.
  [[nodiscard]] bool keeps(std::string_view lifecycle);
  void add(Id of, const Record& record, std::size_t line);
  void add(const Record& record, std::size_t line) { add(keyed_case(record.keys, line), record, line); }

 private:
  std::uint32_t counted_on(std::size_t line) {
    last_line_ = std::max(last_line_, line);
    return static_cast<std::uint32_t>(lines_before_ + line);
  }
  void switch_to(Id of);
  void count_cases();
  [[nodiscard]] std::vector<Id> order_of_events();
  void refuse_wrapped_times(const Log::Case& of, std::span<const Id> events) const;
  void sort_by_time(const Log::Case& of, std::span<Id> events, std::span<const DateOrder> readings) const;

  const LogOptions& options_;
  bool several_files_;
  Budget budget_;
  Log log_;
  std::size_t lines_before_ = 0;
  std::size_t last_line_ = 0;
  std::size_t events_before_ = 0;

  Names keys_;
  std::vector<Id> keyed_cases_;
  std::string key_;
  Id file_case_ = kNone;
  bool spans_files_ = false;
  Id current_case_ = kNone;
  std::vector<Id> case_of_;  // by event; empty for as long as the cases come one after another

  TimeReader clock_;
  std::vector<Timestamp> times_;  // by event, if all have one
  Names lifecycles_;
  std::uint64_t other_lifecycles_ = 0;
};

}  // namespace misstep
