#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "misstep/base/budget.hpp"

namespace misstep {

enum class Interest {
  kNo,
  kYes,
  kUnknown  ///< the test was cut off, which counts as a no but proves nothing
};

/// Whether a candidate still shows the failure. Once `cancel` is set the answer is no longer wanted.
using CandidateTest = std::function<Interest(std::string_view content, const std::atomic<bool>& cancel)>;

/// The place of the first interesting one among several candidates.
using BatchTest = std::function<std::optional<std::size_t>(std::span<const std::string> contents)>;

/// Tests candidates in order, and never the same rejected content twice.
///
/// With several jobs it runs ahead on the guess that candidates are rejected, and drops what it started after
/// one that is not. So for a deterministic test, answers do not depend on the number of jobs.
///
/// Holds `jobs` candidates at a time, and a 64-bit hash of each rejected one. A collision could pass over a
/// candidate; it cannot accept one.
class CandidateRunner {
 public:
  /// The content of candidate number `index`, or nothing if there is none. Called on the caller's thread.
  using Proposal = std::function<std::optional<std::string>(std::size_t index)>;

  /// With one job `test` runs on the caller's thread; with more it must be thread safe.
  CandidateRunner(CandidateTest test, const Budget& budget, std::size_t jobs = 1);

  /// `test` runs on the caller's thread, and gets up to `width` candidates at a time.
  CandidateRunner(BatchTest test, const Budget& budget, std::size_t width);

  /// The least index below `count` whose candidate is interesting. Throws `OutOfBudget`, and what the test
  /// throws.
  std::optional<std::size_t> first_interesting(std::size_t count, const Proposal& propose);
  bool interesting(std::string_view content);

  /// How often a candidate was passed over because its test, then or earlier, gave no answer.
  [[nodiscard]] std::size_t doubts() const { return doubts_; }

 private:
  struct Trial;

  std::optional<std::size_t> first_in_batches(std::size_t count, const Proposal& propose);

  CandidateTest test_;
  BatchTest batch_test_;
  Budget budget_;
  std::size_t jobs_;
  std::unordered_map<std::size_t, Interest> rejected_;
  std::size_t doubts_ = 0;
};

}  // namespace misstep
