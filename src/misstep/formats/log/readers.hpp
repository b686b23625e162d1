#pragma once

#include "misstep/formats/log/builder.hpp"

// Each of these reads the builder's current file. docs/logs.md describes the formats.

namespace misstep {

void read_plain_events(LogBuilder& log, bool case_a_line);
void read_by_pattern(LogBuilder& log);
void read_csv_log(LogBuilder& log);
void read_json_log(LogBuilder& log);
void read_xes(LogBuilder& log);
/// Reads all of `paths` itself, since `strace -ff` spreads one trace over many.
void read_strace(std::span<const std::string> paths, LogBuilder& log);

/// The parts of a name like "app.csv.1" or "run.strace.4711", as log rotation and `strace -ff` give them.
struct NumberedFile {
  std::string stem;
  std::int64_t number = 0;  ///< 0 if the name ends in none
};
[[nodiscard]] NumberedFile numbered_file(const std::string& path);

}  // namespace misstep
