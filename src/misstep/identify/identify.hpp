#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "misstep/identify/adaptive.hpp"
#include "misstep/identify/preset.hpp"

namespace misstep {

enum class IdentifyBy { kAdaptive, kPreset, kHoming, kSync, kUio };

struct IdentifyOptions {
  IdentifyBy by = IdentifyBy::kAdaptive;
  std::optional<State> state;  ///< for `kUio`: only this one
  std::uint64_t max_work = kDefaultSearchWork;
};

/// The answer of `misstep identify`. The machine may be in any of its states, reachable or not.
struct Identification {
  IdentifyOptions options;
  /// Nothing if a search ran out. For `kUio`, whether each of `states` has a sequence.
  std::optional<bool> exists;

  AdaptiveSequence tree;      ///< for `kAdaptive`
  Experiment experiment;      ///< for `kPreset`, `kHoming` and `kSync`; its `confused` for `kAdaptive` too
  std::vector<State> states;  ///< for `kUio`
  std::vector<Experiment> by_state;      ///< for each of `states`
  bool confused_are_equivalent = false;  ///< so that the minimal machine may yet have a sequence
};

/// `machine` may be partial, and need not be minimal. Throws `OutOfBudget`.
[[nodiscard]] Identification identify(const Mealy& machine, const IdentifyOptions& options,
                                      const Budget& budget = Budget());

}  // namespace misstep
