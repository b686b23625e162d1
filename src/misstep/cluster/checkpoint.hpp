#pragma once

#include <cstdint>
#include <string>

#include "misstep/conform/options.hpp"

namespace misstep {

/// What a share of a suite belongs to.
struct ShardIdentity {
  std::string job;     ///< `job_id`
  std::string system;  ///< `System::fingerprint`
};

/// A file that keeps how many of a share's first tests have passed.
class Checkpoint {
 public:
  /// Makes `portion` go on from the file, if there is one, and renew it every second. Throws `InputError` for
  /// a file of another job, share or system. This must outlive the run.
  Checkpoint(std::string path, ShardIdentity identity, Portion& portion);
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;

  /// The file is removed when the share has passed, failed or shown the system to be flaky, so that it never
  /// vouches for a later run.
  void finish(const TestResult& result) const;

 private:
  void save(std::uint64_t passed) const;

  std::string path_;
  ShardIdentity identity_;
  Share share_;
  Budget pause_{0};
};

}  // namespace misstep
