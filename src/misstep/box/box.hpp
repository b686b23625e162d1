#pragma once

#include <string>
#include <string_view>

#include "misstep/base/error.hpp"
#include "misstep/model/word.hpp"

namespace misstep {

/// A reply came after it had been given up on. The run says nothing, and can be made again after a reset.
class LateReply : public NoVerdict {
 public:
  using NoVerdict::NoVerdict;
};

/// A system under test, seen from outside. Inputs are numbers into the alphabet that it was opened with.
/// Methods throw `NoVerdict` when the system cannot be used, and `OutOfBudget` when time is up.
class Box {
 public:
  /// Outputs for what is not a reply. A model may expect them like any other.
  static constexpr std::string_view kCrash = "CRASH";
  static constexpr std::string_view kClosed = "CLOSED";
  static constexpr std::string_view kSilence = "SILENCE";

  Box() = default;
  Box(const Box&) = delete;
  Box& operator=(const Box&) = delete;
  virtual ~Box() = default;

  /// Puts the system in its initial state. It is called before the first step too.
  virtual void reset() = 0;
  /// Gives one input. The output is valid until the next call.
  virtual std::string_view step(Input input) = 0;
  /// Whether the last output stands for a crash, a closed connection or an HTTP 5xx, whatever it is called.
  [[nodiscard]] virtual bool broke() const { return false; }

  /// Is called after the inputs of a query that got `kSilence`; more inputs may follow. Throws `LateReply` if
  /// a reply comes after all, and waits for that longer if the silence was not `foreseen`. `step` may throw
  /// it too, but only for the present run.
  virtual void settle(bool /*foreseen*/) {}

  /// What helps a person to understand the last run, such as the end of standard error.
  [[nodiscard]] virtual std::string diagnostics() { return {}; }
};

}  // namespace misstep
