#pragma once

#include <string>

#include "misstep/reduce/interest/interestingness.hpp"
#include "misstep/reduce/reduce.hpp"

namespace misstep {

struct FileReduction {
  Reduction reduction;
  std::string output;
  std::size_t runs = 0;
  double seconds = 0;
  /// The part of `seconds` in which the test ran, summed over all jobs.
  double test_seconds = 0;
  /// Whether the result, tested once more, was no longer interesting.
  bool flaky = false;
};

/// Reduces the file `input`, which is never changed. Once that is known to be interesting, `output` always
/// holds the best file so far, whole; standard output, a pipe or a device gets only the last. `options.keep`
/// is not used. Throws what `Interestingness` throws, and `UsageError` if `output` cannot or must not be
/// written.
[[nodiscard]] FileReduction reduce_file(const std::string& input, const std::string& output,
                                        const Criteria& criteria, ReduceOptions options,
                                        const Budget& budget);

}  // namespace misstep
