#pragma once

#include "misstep/formats/log/builder.hpp"

// Each of these reads the builder's current file. docs/logs.md describes the formats.

namespace misstep {

void read_plain_events(LogBuilder& log, bool case_a_line);
void read_by_pattern(LogBuilder& log);
void read_csv_log(LogBuilder& log);
void read_json_log(LogBuilder& log);
void read_xes(LogBuilder& log);
void read_strace(LogBuilder& log);

}  // namespace misstep
