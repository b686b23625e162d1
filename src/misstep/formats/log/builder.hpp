#pragma once

#include <functional>
#include <unordered_map>

#include "misstep/base/input_file.hpp"
#include "misstep/formats/log/growing_file.hpp"
#include "misstep/formats/log/log_file.hpp"
#include "misstep/formats/log/record_relay.hpp"
#include "misstep/formats/log/text_index.hpp"
#include "misstep/formats/log/times/time_order.hpp"

namespace misstep {

/// Collects the events that readers find, in any order of cases, and makes a `Log` of them. Or, if the log is
/// followed, passes each on at once.
class LogBuilder {
 public:
  /// A line as `Log::lines` counts it: on through all the files.
  enum class Place : std::uint32_t {};

  LogBuilder(const LogOptions& options, bool several_files, const Budget& budget);
  LogBuilder(const LogOptions& options, GrowingFile& file, LogListener& listener, const Budget& budget);

  /// Makes `path` the current file, and lets `read` read it.
  void read_file(const std::string& path, const std::function<void()>& read);
  /// Throws if no event has come since the last call.
  void require_events();
  [[nodiscard]] Log finish();

  [[nodiscard]] const LogOptions& options() const { return options_; }
  [[nodiscard]] bool follows() const { return listener_ != nullptr; }
  /// Throws if time is up or the log has passed a limit. Readers that add no records call it every so often.
  void check() const;
  [[nodiscard]] const std::string& path() const { return log_.files.back().path; }
  [[noreturn]] void fail(std::size_t line, std::string_view cause) const;
  void note(std::size_t line, std::string_view text);
  /// Counts `count` lines that hold no event, for the reason that they `lack` something.
  void skipped(std::uint64_t count, std::string_view lack);

  [[nodiscard]] TextReader open_text();
  /// Calls `visit(text, number)` on each line, for a format whose lines are records.
  void for_each_line(const std::function<void(std::string_view, std::size_t)>& visit);
  /// Says that this file's lines are not worth quoting after all.
  void hide_lines();
  [[nodiscard]] Place place(std::size_t line) {
    last_line_ = std::max(last_line_, line);
    return static_cast<Place>(lines_before_ + line);
  }

  /// A case of its own, whatever its name.
  Id new_case(std::string_view name, Place place);
  Id new_case(std::string_view name, std::size_t line) { return new_case(name, place(line)); }
  /// Says that a `new_case` gets no more events.
  void end_case(Id of);
  /// The one case of all the records with these keys.
  Id keyed_case(std::span<const std::string_view> keys, Place place);

  /// Makes room for `count` more events, so that the lists need not be copied as they grow.
  void expect_events(std::size_t count);
  [[nodiscard]] std::size_t events_in_file() const { return log_.events.size() - events_before_; }
  Id event_named(std::string_view name);
  /// The event of a step of a recorded run.
  Id event_of_step(std::string_view input, std::string_view output);
  void add(Id of, Id event, Place place) {
    if (of != current_case_) {
      if (follows()) return pass_on(open_names_.at(of), log_.names[event], static_cast<std::size_t>(place));
      switch_to(of);
    }
    if (!case_of_.empty()) case_of_.push_back(of);
    log_.events.push_back(event);
    log_.lines.push_back(static_cast<std::uint32_t>(place));
  }
  void add(Id of, Id event, std::size_t line) { add(of, event, place(line)); }
  /// Of the event last added.
  void set_label(std::string_view label);

  /// Says what the times of this file's records are.
  void use_times(const std::vector<TimeSource>& sources);
  void add(Id of, const LogRecord& record, std::size_t line);
  /// Adds it to the case of its keys, perhaps later and on another thread. So a reader that has called this
  /// adds in no other way to the same file.
  void add(const LogRecord& record, std::size_t line);

 private:
  [[nodiscard]] Location where(std::size_t line) const;
  [[nodiscard]] bool keeps(std::string_view lifecycle);
  [[nodiscard]] std::string_view joined_key(std::span<const std::string_view> keys);
  void note_case_of_two_files(Id of, std::uint32_t line);
  void store(Id of, const LogRecord& record, std::size_t line);
  void pass_on(std::string_view key, std::string_view event, std::size_t line,
               std::optional<double> seconds = std::nullopt);
  void switch_to(Id of);
  void count_cases();
  [[nodiscard]] std::vector<Id> order_of_events();

  const LogOptions& options_;
  bool several_files_ = false;
  Budget budget_;

  GrowingFile* growing_ = nullptr;
  LogListener* listener_ = nullptr;
  std::unordered_map<Id, std::string> open_names_;  // of the followed cases that have a number
  Id cases_opened_ = 0;
  bool passed_any_ = false;

  Names lifecycles_;
  std::optional<std::string> last_lifecycle_;
  bool keeps_last_ = false;
  std::uint64_t other_lifecycles_ = 0;
  std::size_t records_ = 0;
  std::uintmax_t bytes_read_ = 0;

  // From here on it is the relay's thread that writes.
  alignas(64) Log log_;
  std::size_t lines_before_ = 0;
  std::size_t last_line_ = 0;
  std::size_t events_before_ = 0;
  TextIndex event_numbers_;
  TextIndex keyed_cases_;  // until `finish`, the parts of their names are apart by a NUL
  std::string key_;
  Id file_case_ = kNone;
  bool spans_files_ = false;
  Id current_case_ = kNone;
  std::vector<Id> case_of_;  // by event; empty for as long as the cases come one after another
  TimeOrder times_;

  RecordRelay relay_;
};

}  // namespace misstep
