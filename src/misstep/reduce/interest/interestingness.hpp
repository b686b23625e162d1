#pragma once

#include <atomic>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "misstep/base/output_file.hpp"
#include "misstep/reduce/candidate_runner.hpp"
#include "misstep/reduce/interest/behaviour.hpp"
#include "misstep/reduce/interest/candidate_command.hpp"

namespace re2 {
class RE2;
}

namespace misstep {

/// What makes a file interesting. One of `script` and `command` is given, and all conditions must hold. A
/// command with none of the last three must behave as it does on the original.
struct Criteria {
  /// Gets the candidate's path, and exits 0 if it is interesting.
  std::string script;
  /// `{}` stands for the candidate's path. Without it, the candidate is the standard input.
  std::vector<std::string> command;
  /// The seconds after which a run counts as a no. By default ten times the original's, and one more.
  std::optional<double> timeout;

  /// An RE2 pattern that the output must match.
  std::optional<std::string> grep;
  /// The seconds that the run must last.
  std::optional<double> slower_than;
  /// A shell command that must disagree with `command`, both behaving as on the original.
  std::string differs_from;
};

/// The test of candidates for the file `path`. Thread safe, once `calibrate` has returned.
class Interestingness {
 public:
  /// Throws `UsageError` if the criteria do not fit together.
  Interestingness(Criteria criteria, const std::string& path, const Budget& budget);
  Interestingness(const Interestingness&) = delete;
  Interestingness& operator=(const Interestingness&) = delete;
  ~Interestingness();

  /// Learns from the original what to look for and how long to wait. Throws `UsageError` if it is not
  /// interesting, and `NoVerdict` if the test is flaky. Gives a `note` if an empty file is interesting too.
  void calibrate(std::string_view original);

  Interest operator()(std::string_view content, const std::atomic<bool>& cancel = std::atomic<bool>{false});

  /// How often the test was started.
  [[nodiscard]] std::size_t runs() const { return runs_; }
  /// The time in which its programs ran, summed over all jobs.
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  /// One for each program, or fewer if an earlier one has settled the matter.
  using Runs = std::vector<Finished>;

  Runs run(std::string_view content, const std::atomic<bool>& cancel);
  Runs run_original(std::string_view original);
  /// Removes `folder` during the next run: on a disk that can take half as long as a quick solver does.
  void discard(const std::string& folder);
  [[nodiscard]] Interest judge(const Runs& runs) const;
  /// Why `runs` are not interesting; empty if they are.
  [[nodiscard]] std::string objection(const Runs& runs) const;
  [[nodiscard]] bool compares_behaviour() const;

  Criteria criteria_;
  std::string path_;
  Budget budget_;
  std::vector<CandidateCommand> commands_;
  std::unique_ptr<const re2::RE2> pattern_;
  ScratchFolder scratch_;
  std::mutex removal_mutex_;
  std::future<void> removal_;  // ends before `scratch_` goes
  double limit_ = Budget::kForever;
  std::vector<Behaviour> expected_;
  std::atomic<std::size_t> runs_{0};
  std::atomic<double> seconds_{0};
};

}  // namespace misstep
