#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <string>

namespace misstep {

/// Seconds on a monotonic clock.
[[nodiscard]] double now();

/// What a long computation may spend. A search that runs out returns its best answer, marked as unproved;
/// one that has no partial answer calls `check`. Cheap to copy, and safe to read from any thread.
class Budget {
 public:
  static constexpr double kForever = std::numeric_limits<double>::infinity();

  explicit Budget(double seconds = kForever, std::size_t bytes = std::size_t{4} << 30);

  /// Whether the deadline has passed or the user has interrupted. Costs a few nanoseconds.
  [[nodiscard]] bool spent() const;
  /// Throws `OutOfBudget` if `spent()`.
  void check() const;
  /// Why `spent()` holds, as a phrase: "interrupted" or "the time limit was reached".
  [[nodiscard]] static std::string reason();

  [[nodiscard]] double seconds_left() const;
  /// Whether the user set a deadline.
  [[nodiscard]] bool limited() const { return deadline_ != kForever; }
  /// The same budget, ending after `seconds` at the latest.
  [[nodiscard]] Budget at_most(double seconds) const;

  /// The bytes that a search may hold in its tables.
  [[nodiscard]] std::size_t memory() const { return bytes_; }

  /// Shows `line()` in place on standard error, at most five times a second and only after
  /// `show_progress(true)`. Otherwise `line` is not called.
  static void progress(const std::function<std::string()>& line);

 private:
  double deadline_;
  std::size_t bytes_;
};

/// Spends every budget, or with false restores them. Safe in a signal handler.
void set_interrupted(bool value);
[[nodiscard]] bool interrupted();

void show_progress(bool value);
/// Erases the progress line, if one is shown.
void clear_progress();
/// Writes a remark for the user on standard error.
void note(const std::string& text);

}  // namespace misstep
