#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "misstep/oracle/pool.hpp"
#include "misstep/suite/suite.hpp"

namespace misstep {

/// Which tests of a suite to run.
struct Portion {
  Share share;
  std::uint64_t skip = 0;  ///< how many of the share's first tests are known to pass
  /// Told, now and then, how many of the share's first tests have passed.
  std::function<void(std::uint64_t)> on_progress;
};

struct SuiteRun {
  std::uint64_t passed = 0;    ///< the first tests of the share, with those skipped
  std::optional<Run> failure;  ///< the first test that failed, up to its first wrong output
  std::string stopped;         ///< why neither all passed nor one failed
};

/// Runs tests in order until one fails, on all copies at once. The failure is the same for
/// any number of them. Shows progress, and says early if the suite will take hours.
[[nodiscard]] SuiteRun run_suite(const Mealy& machine, const Suite& suite, const Portion& portion,
                                 Pool& pool);

}  // namespace misstep
