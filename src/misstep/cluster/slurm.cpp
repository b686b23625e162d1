#include "misstep/cluster/slurm.hpp"

#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "misstep/base/input_file.hpp"
#include "misstep/base/process.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

constexpr int kTriesWithoutProgress = 3;
constexpr double kLongestPause = 30;
constexpr double kCommandSeconds = 120;

std::string quoted_words(std::vector<std::string> words) {
  for (std::string& word : words) word = shell_quote(word);
  return join(words, " ");
}

// One job array. It is cancelled when this dies.
class Array {
 public:
  Array(const SlurmJob& job, const std::vector<std::uint64_t>& shards, const Budget& budget)
      : budget_(budget) {
    // The log goes through the shell too: sbatch would expand a % in the folder's name.
    const std::string script = fmt::format(
        "#!/bin/sh\nown={}/$SLURM_ARRAY_TASK_ID\n"
        "exec {} --shard \"$SLURM_ARRAY_TASK_ID/{}\" --checkpoint \"$own.checkpoint\" --json -- {} "
        ">\"$own.json\" 2>\"$own.log\"\n",
        shell_quote(job.folder), quoted_words(job.command), job.shards, quoted_words(job.tail));
    // An interruption must not come between submitting and learning the number, so there is no budget here.
    const Finished run = run_program({{"sbatch", "--parsable", "--job-name=misstep", "--output=/dev/null",
                                       "--array=" + ranges_text(shards)}},
                                     script, {.seconds = kCommandSeconds});
    if (!run.ok()) throw NoVerdict("sbatch did not take the job: " + printable(trim(run.err)));
    id_ = split(trim(run.out), ';')[0];
    budget_.note(fmt::format("submitted shards {} as Slurm job {}", ranges_text(shards), printable(id_)));
  }
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;

  ~Array() {
    try {
      Process({{"scancel", "--quiet", id_}}, {}).wait(kCommandSeconds);
    } catch (const UsageError& error) {
      budget_.note(fmt::format("Slurm job {} may still run: {}", id_, error.what()));
    }
  }

  // A controller that does not answer is asked again later. It forgets a job some minutes after its end.
  [[nodiscard]] bool has_ended(const Budget& budget) const {
    const Finished run = run_program({{"squeue", "--noheader", "--format=%i", "--jobs=" + id_}}, {},
                                     {.seconds = kCommandSeconds}, budget);
    return run.ok() ? trim(run.out).empty() : run.err.find("Invalid job id") != std::string::npos;
  }

 private:
  Budget budget_;
  std::string id_;
};

class Campaign {
 public:
  Campaign(const SlurmJob& job, const Budget& budget) : job_(job), budget_(budget) {
    for (std::uint64_t shard = 1; shard <= job.shards; ++shard) open_[shard] = {};
  }

  Merged run() {
    std::error_code error;
    std::filesystem::create_directories(job_.folder, error);
    if (error)
      throw UsageError(fmt::format("cannot make the folder {}: {}", excerpt(job_.folder), error.message()));
    collect();
    for (std::vector<std::uint64_t> due; !failed_ && !budget_.spent() && !(due = due_shards()).empty();) {
      wait_for(Array(job_, due, budget_));
    }
    for (const auto& [shard, tries] : open_) {
      if (shard_end(file(shard, "json")) != ShardEnd::kNoResult) results_.push_back(file(shard, "json"));
    }
    if (results_.empty()) {
      throw NoVerdict(fmt::format("no shard gave a result{}; their logs are in {}",
                                  budget_.spent() ? ": " + budget_.reason() : "", job_.folder));
    }
    Merged merged = merge_shards(results_);
    if (merged.verdict == Verdict::kInconclusive && !failed_) {
      budget_.note(fmt::format(
          "results, checkpoints and logs stay in {}; the same command goes on from there", job_.folder));
    } else {
      std::filesystem::remove_all(job_.folder, error);
    }
    return merged;
  }

 private:
  struct Tries {
    std::string checkpoint;  // as it was at the last submission
    int without_progress = 0;
  };

  [[nodiscard]] std::string file(std::uint64_t shard, std::string_view kind) const {
    return fmt::format("{}/{}.{}", job_.folder, shard, kind);
  }

  // Takes the shards that have come to an end off the list.
  void collect() {
    std::erase_if(open_, [this](const auto& entry) {
      const ShardEnd end = shard_end(file(entry.first, "json"));
      if (end >= ShardEnd::kPassed) results_.push_back(file(entry.first, "json"));
      failed_ |= end > ShardEnd::kPassed;
      return end >= ShardEnd::kPassed;
    });
  }

  std::vector<std::uint64_t> due_shards() {
    std::vector<std::uint64_t> due;
    for (auto& [shard, tries] : open_) {
      const std::string path = file(shard, "checkpoint");
      const std::string checkpoint = std::filesystem::exists(path) ? read_bytes(path) : "";
      if (checkpoint != tries.checkpoint) tries = {checkpoint};
      if (tries.without_progress++ < kTriesWithoutProgress) due.push_back(shard);
    }
    return due;
  }

  void wait_for(const Array& array) {
    const double start = now();
    for (bool ended = false; !ended && !failed_ && !open_.empty() && !budget_.spent();) {
      const Budget pause = budget_.at_most(std::clamp((now() - start) / 10, 1.0, kLongestPause));
      while (!pause.spent()) {
        budget_.progress([&] {
          return fmt::format("{} of {} done", job_.shards - open_.size(), counted(job_.shards, "shard"));
        });
        poll(nullptr, 0, 200);
      }
      ended = array.has_ended(budget_);
      collect();
    }
  }

  const SlurmJob& job_;
  const Budget& budget_;
  std::map<std::uint64_t, Tries> open_;
  std::vector<std::string> results_;
  bool failed_ = false;  // or the system is flaky
};

}  // namespace

Merged run_on_slurm(const SlurmJob& job, const Budget& budget) { return Campaign(job, budget).run(); }

}  // namespace misstep
