#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <limits>
#include <string>

namespace misstep {

/// Seconds on a monotonic clock.
[[nodiscard]] double now();

/// Whoever waits for a computation. It can cancel the work, and is told how that goes, from any thread.
class Supervisor {
 public:
  Supervisor() = default;
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  virtual ~Supervisor() = default;

  /// Safe in a signal handler.
  void cancel() { cancelled_ = true; }
  [[nodiscard]] bool cancelled() const { return cancelled_.load(std::memory_order_relaxed); }

  /// It comes often, so `line` should be called only when it will be shown.
  virtual void progress(const std::function<std::string()>& /*line*/) {}
  /// A remark for the user.
  virtual void note(const std::string& /*text*/) {}

 private:
  std::atomic<bool> cancelled_{false};
};

/// What a long computation may spend. A search that runs out returns its best answer, marked as unproved;
/// one that has no partial answer calls `check`. Cheap to copy, and safe to read from any thread.
class Budget {
 public:
  static constexpr double kForever = std::numeric_limits<double>::infinity();

  explicit Budget(double seconds = kForever, std::size_t bytes = std::size_t{4} << 30);

  /// The same budget under `supervisor`, which must outlive it and its copies.
  [[nodiscard]] Budget under(Supervisor& supervisor) const;
  /// The same budget, ending after `seconds` at the latest.
  [[nodiscard]] Budget at_most(double seconds) const;
  /// The same budget with one of that many `parts` of its memory.
  [[nodiscard]] Budget shared_by(std::size_t parts) const;
  /// The same budget without its deadline. It can still be cancelled.
  [[nodiscard]] Budget untimed() const;

  /// Whether the deadline has passed or the work is cancelled. Costs a few nanoseconds.
  [[nodiscard]] bool spent() const;
  [[nodiscard]] bool cancelled() const { return supervisor_ != nullptr && supervisor_->cancelled(); }
  /// Throws `OutOfBudget` if `spent()`.
  void check() const;
  /// Why `spent()` holds, as a phrase: "interrupted" or "the time limit was reached".
  [[nodiscard]] std::string reason() const;

  [[nodiscard]] double seconds_left() const;
  /// Whether there is a deadline.
  [[nodiscard]] bool limited() const { return deadline_ != kForever; }
  /// The bytes that a search may hold in its tables.
  [[nodiscard]] std::size_t memory() const { return bytes_; }

  /// These go to the supervisor, if there is one.
  void progress(const std::function<std::string()>& line) const;
  void note(const std::string& text) const;

 private:
  double deadline_;
  std::size_t bytes_;
  Supervisor* supervisor_ = nullptr;
};

}  // namespace misstep
