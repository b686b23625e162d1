#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "misstep/model/log.hpp"

namespace misstep::discovery {

/// Cases of a log, each distinct sequence of events once. They point into the log.
struct Sample {
  struct Trace {
    WordView events;
    Id count = 0;
  };

  std::vector<Trace> traces;
  /// Events are numbered below this.
  Id alphabet = 0;

  [[nodiscard]] std::uint64_t cases() const;
  /// The events of all distinct traces.
  [[nodiscard]] std::size_t length() const;
};

[[nodiscard]] Sample sample_of(const Log& log);

struct Split {
  Sample training;
  Sample held_back;
};

/// Deals the cases into five parts, and holds back each in turn: k-fold cross-validation. A large sample
/// gives fewer splits, down to one. There must be two cases or more.
[[nodiscard]] std::vector<Split> splits_of(const Sample& sample);

}  // namespace misstep::discovery
