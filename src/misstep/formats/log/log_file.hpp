#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/log.hpp"
#include "misstep/spec/model_space.hpp"

namespace misstep {

/// How to read a log. What is left empty is found from the file; docs/logs.md has the rules.
struct LogOptions {
  std::string format;   ///< events, sequences, csv, jsonl, xes or strace
  std::string pattern;  ///< RE2 syntax, with the named groups event, case, label and time
  std::string encoding;
  std::string event;  ///< a field: its name, or its column from 1
  std::vector<std::string> cases;
  std::string label;
  /// The field of the time, or those of the date and the time of day. "none" keeps the order of the file.
  std::vector<std::string> times;
  std::string date_order;  ///< dmy, mdy or ymd
  std::string lifecycle;   ///< the one transition to keep, or "all"
  std::optional<bool> header;
  std::optional<bool> quotes;     ///< whether double quotes in a table enclose cells, or are plain text
  bool two_threads = true;        ///< for a large file
  Match runs = Match::kInputs;    ///< which side of a recorded run makes the events
  bool outputs_optional = false;  ///< a run without outputs is a case of its inputs, whatever `runs` says
  Names expected;                 ///< events that may well occur, which tell a header from a row of data
};

/// Whether the name is that of a log, and of nothing else.
[[nodiscard]] bool is_log_file(const std::string& path);

/// Reads logs, packed or not; "-" is standard input. Cases with the same key in several files are one case.
/// Throws `InputError` if a file holds no event.
[[nodiscard]] Log read_log(std::span<const std::string> paths, const LogOptions& options,
                           const Budget& budget = Budget());

/// Hears of a log's events as they arrive. Lines count from 1 again when a file is rotated.
class LogListener {
 public:
  struct Arrival {
    std::string_view key;  ///< of its case; the parts of a key are apart by a NUL
    std::string_view event;
    std::size_t line = 0;
    std::optional<double> seconds;  ///< its time, if the log has one that can be read in only one way
  };

  LogListener() = default;
  LogListener(const LogListener&) = delete;
  LogListener& operator=(const LogListener&) = delete;
  virtual ~LogListener() = default;

  virtual void event(const Arrival& arrival) = 0;
  /// The format says that this case is over.
  virtual void end(std::string_view key) = 0;
  /// Nothing has arrived for a moment.
  virtual void idle() = 0;
};

/// Reads a pipe, or a file that may still grow, and keeps none of it. Returns true when the pipe is closed,
/// and false if the budget is spent while there is nothing more to read.
[[nodiscard]] bool follow_log(const std::string& path, const LogOptions& options, LogListener& listener,
                              const Budget& budget);

/// The text of the `wanted` lines of `log`, as far as they are records and can still be had.
[[nodiscard]] std::map<std::uint32_t, std::string> quote_lines(const Log& log,
                                                               const std::set<std::uint32_t>& wanted,
                                                               const std::string& encoding = "");

}  // namespace misstep
