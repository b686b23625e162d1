#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "misstep/base/error.hpp"
#include "misstep/model/event_lines.hpp"
#include "misstep/model/word.hpp"

namespace misstep {

/// Recorded events, sliced into cases. The events of a case lie side by side, in their order.
struct Log {
  struct Case {
    std::string name;
    Id first = 0;
    Id size = 0;
    std::uint32_t line = 0;  ///< where it begins, counted like `lines`
  };

  struct File {
    std::string path;
    std::uint32_t lines_before = 0;  ///< those of the earlier files
    bool has_records = false;        ///< whether each event has a line of its own that is worth showing
    std::string kept_text;           ///< its first lines, if it has records and cannot be read again
  };

  /// A step of a recorded run.
  struct Step {
    std::string input;
    std::string output;
  };

  Names names;   ///< of events
  Names labels;  ///< of program points
  std::vector<Case> cases;
  std::vector<File> files;
  std::vector<Id> events;
  EventLines lines;              ///< from 1 and on through all the files
  std::vector<Id> event_labels;  ///< by event, `kNone` where there is none; empty if no event has one
  /// By name, if the log has runs whose events pair an input with its output; otherwise empty. A name that is
  /// no such pair has an empty step.
  std::vector<Step> steps;
  std::uint64_t skipped_lines = 0;
  std::vector<std::string> notes;  ///< what the readers skipped or had to assume

  [[nodiscard]] WordView trace(const Case& of) const { return WordView(events).subspan(of.first, of.size); }
  /// The line of a case's event `at`; past its end, that of its last.
  [[nodiscard]] std::uint32_t line_of(const Case& of, Id at) const;
  [[nodiscard]] const File& file_of(std::uint32_t line) const;
  [[nodiscard]] Location where(std::uint32_t line) const;
};

/// A log of cases held in memory, named 1, 2 and so on. `labels`, if given, has the same shape.
[[nodiscard]] Log make_log(const std::vector<std::vector<std::string>>& cases,
                           const std::vector<std::vector<std::string>>& labels = {});

}  // namespace misstep
