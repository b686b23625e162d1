#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "misstep/explain/cases.hpp"
#include "misstep/formats/log/log_file.hpp"

namespace misstep {

struct FollowOptions {
  LogOptions reading;
  bool prefix = false;  ///< a case may end unfinished
  bool midway = false;  ///< as in `EditRules`
  bool ignore_unknown = false;
  bool allow_absent = false;  ///< as in `ExplainOptions`
  /// The seconds without an event after which a case is over. They pass as the clock or the log's times do,
  /// whichever is quicker.
  std::optional<double> expire;
};

/// Proof that a case needs an edit, beyond one for each of its earlier violations.
struct LiveViolation {
  enum class Kind : std::uint8_t {
    kUnexpected,  ///< no run that goes on with `event` can be finished
    kUnfinished,  ///< the case is over after `event`, and may not end there
    kExpired,     ///< likewise, because nothing came in time
  };

  Kind kind = Kind::kUnexpected;
  std::string of;  ///< the name of the case
  std::string event;
  std::size_t line = 0;  ///< of `event`
  std::vector<std::string> expected;
  bool could_end = false;
};

struct FollowedCases {
  /// A case that can have no more events is remembered until at least that many others have come so far.
  static constexpr std::uint64_t kRemembered = 100'000;

  std::uint64_t events = 0;
  std::uint64_t cases = 0;
  std::uint64_t violations = 0;
  std::uint64_t deviating = 0;  ///< cases
  std::uint64_t undecided = 0;  ///< cases that were given up without a violation
  std::uint64_t forgotten = 0;  ///< finished cases whose next event would have counted as a new case
  std::uint64_t open = 0;  ///< cases whose end was not judged, because the watch stopped before the log did
  bool unread = false;     ///< it stopped before it had caught up with the log

  [[nodiscard]] Conformance verdict() const;
};

/// Watches the pipe or growing file `path` until it is closed or `budget` is spent, and calls `report` with
/// each violation as soon as it is certain. Events are judged in the order in which they arrive.
///
/// Each open case holds the number of the set of states that it can be in, so an event takes constant time
/// once its step is cached. After a violation a case goes on from all states.
[[nodiscard]] FollowedCases follow_cases(const Specification& specification, const std::string& path,
                                         const FollowOptions& options,
                                         const std::function<void(const LiveViolation&)>& report,
                                         const Budget& budget = Budget());

}  // namespace misstep
