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
  std::string time;        ///< "none" keeps the order of the file
  std::string date_order;  ///< dmy, mdy or ymd
  std::string lifecycle;   ///< the one transition to keep, or "all"
  std::optional<bool> header;
  Match runs = Match::kInputs;  ///< which side of a recorded run makes the events
  Names expected;               ///< events that may well occur, which tell a header from a row of data
};

/// Reads logs, packed or not; "-" is standard input. Cases with the same key in several files are one case.
/// Throws `InputError` if a file holds no event.
[[nodiscard]] Log read_log(std::span<const std::string> paths, const LogOptions& options,
                           const Budget& budget = Budget());

/// The text of the `wanted` lines of `log`, as far as they are records and can still be had.
[[nodiscard]] std::map<std::uint32_t, std::string> quote_lines(const Log& log,
                                                               const std::set<std::uint32_t>& wanted,
                                                               const std::string& encoding = "");

}  // namespace misstep
