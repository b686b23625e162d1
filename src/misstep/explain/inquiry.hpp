#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "misstep/model/log.hpp"
#include "misstep/spec/specification.hpp"

namespace misstep {

/// A log and the specification that it is held against, with one numbering for the events of both.
class Inquiry {
 public:
  /// If a machine with outputs has no `match`, the log's events decide. With `ignore_unknown`, events that an
  /// automaton or net never names are skipped. Throws `InputError` if it names none of the log's.
  Inquiry(Specification specification, Log log, bool ignore_unknown = false);

  [[nodiscard]] const Specification& specification() const { return specification_; }
  /// Its `names` are `events()`.
  [[nodiscard]] const Log& log() const { return log_; }
  /// What was assumed, beyond the log's own notes.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  /// The events that a formula names and the log never has.
  [[nodiscard]] const std::vector<std::string>& absent_events() const { return absent_; }
  /// The `near_misses` of events that the log never has, where the log's other events are allowed or skipped.
  [[nodiscard]] const std::vector<std::string>& misspelt_events() const { return misspelt_; }

  /// The specification's events, and then the others of the log.
  [[nodiscard]] const Names& events() const { return log_.names; }
  /// How many of those the specification names. For a formula, the next stands for all that it does not.
  [[nodiscard]] Id named_events() const { return std::min(known_, unknown_); }
  /// The number in `events()` of a case's event.
  [[nodiscard]] Id event_at(const Log::Case& of, Id at) const { return log_.events[of.first + at]; }
  /// What a search sees for one of `events()`; `kNone` if it is skipped.
  [[nodiscard]] Id as_searched(Id event) const { return event < known_ ? event : unknown_; }
  /// What a search sees of a case. If that differs from the case, it is kept in `copy`.
  [[nodiscard]] WordView searched(const Log::Case& of, Word& copy) const;

 private:
  void find_absent_events(const std::vector<bool>& occurs);
  std::vector<bool> number_events(const Names& known);

  Specification specification_;
  Log log_;
  std::vector<std::string> notes_;
  std::vector<std::string> absent_;
  std::vector<std::string> misspelt_;
  Id known_ = 0;
  Id unknown_ = kNone;
};

/// Every name that an event of `specification` might have, whatever it is matched by.
[[nodiscard]] Names possible_events(const Specification& specification);

}  // namespace misstep
