#pragma once

#include <cstdint>
#include <string>

#include "misstep/conform/test.hpp"

namespace misstep {

struct Checkpoint {
  std::string path;
  std::string job;     ///< `job_id`
  std::string system;  ///< `box_fingerprint`
};

/// `test_with`, going on from the checkpoint's file if there is one, and renewing it every second. The file
/// is removed when the share has passed, failed or shown the system to be flaky, so that it never vouches for
/// a later run. Throws `InputError` for a file of another job, share or system.
[[nodiscard]] TestResult test_from(const Checkpoint& checkpoint, const Model& model, const TestPlan& plan,
                                   Box& box, TestOptions options, const Budget& budget);

}  // namespace misstep
