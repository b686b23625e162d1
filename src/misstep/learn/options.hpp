#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "misstep/model/model.hpp"

namespace misstep {

/// A random test is made longer than its reset is dear, so that price is bounded.
inline constexpr double kDearestReset = 100'000;

struct LearnOptions {
  enum class Algorithm { kTree, kLStar };

  Algorithm algorithm = Algorithm::kTree;
  /// The box is known to have at most this many states: prove the model exact.
  std::optional<Id> max_states;
  /// Prove the model exact for boxes with this many states more. With neither, 1; 2 for a tiny model, and 0
  /// for a huge one.
  std::optional<Id> extra_states;
  Id least_bound = 0;     ///< prove it for this many states too, or for as many of them as is cheap
  double effort = 1;      ///< scales the random tests that the last hypothesis must pass
  double reset_cost = 1;  ///< in inputs
  std::uint32_t repeat = 1;
  bool no_reset = false;
  std::uint64_t seed = 1;
  std::optional<Model> from;  ///< an earlier model, whose states are looked for first and give their names
  std::string cache;          ///< a file, or empty
  std::string fingerprint;    ///< of the box, for the cache
};

}  // namespace misstep
