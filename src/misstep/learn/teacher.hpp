#pragma once

#include <cstdint>

#include "misstep/base/error.hpp"
#include "misstep/box/driver.hpp"

namespace misstep {

class AnswerCache;

/// Two runs with the same inputs, whose outputs differ only in the last.
struct Disagreement {
  Run first;
  Run second;
};

/// The box answered one input word in two ways.
class Contradiction : public NoVerdict {
 public:
  /// `inputs` may go on beyond the first place at which `first` and `second` differ.
  Contradiction(WordView inputs, WordView first, WordView second);

  Disagreement runs;
};

/// Answers a learner's questions: from a cache if it can, and otherwise from the box, by a majority of runs
/// if asked to. A question that extends the box's current run costs no reset.
class Teacher {
 public:
  /// `cache` may be null. Its outputs are numbered as the driver's.
  Teacher(Driver& driver, std::uint32_t repeat, AnswerCache* cache)
      : driver_(driver), repeat_(repeat), cache_(cache) {}

  /// The outputs for `inputs` after a reset, valid until the next call. They end with the first that differs
  /// from `expected`, which may be shorter than `inputs`. Throws `Contradiction` if there is no majority.
  const Word& ask(WordView inputs, WordView expected);

  /// Has the box itself make `run` once more. It is no question of the learner, and is not `work()`. If the
  /// box answers differently, throws `InputError` where the answer is the cache's, and else `Contradiction`.
  void retry(const Run& run);
  /// Retries a random fiftieth of the cache's runs, and at least 32.
  void retry_sample(std::uint64_t seed);

  /// The resets and inputs that the questions so far take without a cache and without repetition. Decisions
  /// rest on this and not on what the box received, so that a resumed run asks the same questions.
  [[nodiscard]] std::uint64_t work() const { return work_; }
  /// The part of `work()` that the cache answered.
  [[nodiscard]] std::uint64_t recalled() const { return recalled_; }
  [[nodiscard]] std::uint64_t retried() const { return retried_; }
  [[nodiscard]] const Driver& driver() const { return driver_; }

 private:
  void ask_box(WordView inputs, WordView expected);
  void run_once(WordView inputs, WordView expected);
  void vote(WordView inputs, WordView expected);

  Driver& driver_;
  std::uint32_t repeat_;
  AnswerCache* cache_;
  Run current_;  // what the box has received since its last reset
  Run last_;     // the last question, as far as it was answered
  bool seen_noise_ = false;
  std::uint64_t work_ = 0;
  std::uint64_t recalled_ = 0;
  std::uint64_t retried_ = 0;
};

/// The length of the longest common prefix.
[[nodiscard]] std::size_t agreement(WordView a, WordView b);

}  // namespace misstep
