#include "misstep/cluster/slurm.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <list>
#include <map>
#include <stdexcept>

#include "misstep/base/input_file.hpp"
#include "misstep/base/process.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

constexpr int kTriesWithoutProgress = 3;
/// Slurm's default `MaxArraySize` allows task numbers up to 1,000, and its `MaxJobCount` 10,000 tasks in all.
constexpr std::uint64_t kLargestArray = 1000;
constexpr std::size_t kMostArrays = 5;
constexpr double kLongestPause = 30;
constexpr double kCommandSeconds = 120;

std::string quoted_words(std::vector<std::string> words) {
  for (std::string& word : words) word = shell_quote(word);
  return join(words, " ");
}

/// `words`, run without the variables that start with one of `prefixes`. Slurm's commands read defaults from
/// those, which would hide our jobs or send a request to another cluster.
Program without_defaults(const std::vector<std::string>& words,
                         std::initializer_list<std::string_view> prefixes) {
  Program program{{"env"}};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    if (std::ranges::any_of(prefixes,
                            [setting](std::string_view prefix) { return setting.starts_with(prefix); }))
      program.words.insert(program.words.end(), {"-u", std::string(setting.substr(0, setting.find('=')))});
  }
  program.words.insert(program.words.end(), words.begin(), words.end());
  return program;
}

/// The last line that starts with a job's number. Other lines name a cluster, or are a site's own remarks.
std::string_view job_line(std::string_view output) {
  std::string_view found;
  for (const std::string_view line : split(output, '\n')) {
    if (!trim(line).empty() && is_digit(trim(line)[0])) found = trim(line);
  }
  return found;
}

/// Submits `shards` as the tasks whose numbers are less by `offset`.
Finished sbatch(const SlurmJob& job, std::vector<std::uint64_t> shards, std::uint64_t offset) {
  for (std::uint64_t& shard : shards) shard -= offset;
  // The log goes through the shell too: sbatch would expand a % in the folder's name.
  const std::string script = fmt::format(
      "#!/bin/sh\nshard=$((SLURM_ARRAY_TASK_ID + {}))\nown={}/$shard\n"
      "exec {} --shard \"$shard/{}\" --checkpoint \"$own.checkpoint\" --json -- {} >\"$own.json\" "
      "2>\"$own.log\"\n",
      offset, shell_quote(job.folder), quoted_words(job.command), job.shards, quoted_words(job.tail));
  // An interruption must not come between submitting and learning the number, so there is no budget here.
  return run_program(without_defaults({"sbatch", "--parsable", "--job-name=misstep", "--output=/dev/null",
                                       "--array=" + ranges_text(shards)},
                                      {"SBATCH_WAIT="}),
                     script, {.seconds = kCommandSeconds});
}

/// A job array in the queue. It is cancelled when this dies.
class JobArray {
 public:
  /// `receipt` is "ID" or "ID;CLUSTER".
  JobArray(std::string_view receipt, const Budget& budget) : budget_(budget) {
    const std::vector<std::string_view> parts = split(receipt, ';');
    id_ = parts[0];
    if (parts.size() > 1) cluster_ = parts[1];
  }
  JobArray(const JobArray&) = delete;
  JobArray& operator=(const JobArray&) = delete;

  ~JobArray() {
    if (has_ended_) return;
    try {
      const Finished run = command({"scancel", "--quiet", id_}, Budget());
      if (!run.ok()) throw NoVerdict(printable(trim(run.err)));
    } catch (const std::runtime_error& error) {
      budget_.note(fmt::format("Slurm job {} may still run: {}", name(), error.what()));
    }
  }

  [[nodiscard]] std::string name() const {
    return printable(cluster_.empty() ? id_ : id_ + " on " + cluster_);
  }

  // A controller that does not answer is asked again later. It forgets a job some minutes after its end.
  bool has_ended() {
    if (has_ended_) return true;
    const Finished run = command({"squeue", "--noheader", "--format=%i", "--jobs=" + id_}, budget_);
    has_ended_ = run.ok() ? job_line(run.out).empty() : run.err.find("Invalid job id") != std::string::npos;
    return has_ended_;
  }

 private:
  [[nodiscard]] Finished command(std::vector<std::string> words, const Budget& budget) const {
    if (!cluster_.empty()) words.insert(words.begin() + 1, "--clusters=" + cluster_);
    return run_program(without_defaults(words, {"SQUEUE_", "SCANCEL_", "SLURM_CLUSTERS="}), {},
                       {.seconds = kCommandSeconds}, budget);
  }

  Budget budget_;
  std::string id_;
  std::string cluster_;
  bool has_ended_ = false;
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
      std::list<JobArray> arrays;
      submit(due, arrays);
      wait_for(arrays);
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
      if (tries.without_progress < kTriesWithoutProgress) due.push_back(shard);
    }
    return due;
  }

  // Submits as many of `due` as the queue takes. The rest wait for the next round.
  void submit(std::vector<std::uint64_t> due, std::list<JobArray>& arrays) {
    while (!due.empty() && arrays.size() < kMostArrays) {
      const std::uint64_t offset = (due[0] - 1) / array_size_ * array_size_;
      const auto end = std::ranges::upper_bound(due, offset + array_size_);
      const std::vector<std::uint64_t> shards(due.begin(), end);
      const Finished run = sbatch(job_, shards, offset);
      if (!run.ok() || job_line(run.out).empty()) {
        if (!arrays.empty()) return;
        const bool is_too_large =
            run.err.find("job array") != std::string::npos || run.err.find("MaxSubmit") != std::string::npos;
        if (!is_too_large || array_size_ == 1)
          throw NoVerdict("sbatch did not take the job: " + printable(trim(run.err)));
        array_size_ /= 2;
        continue;
      }
      const std::string name = arrays.emplace_back(job_line(run.out), budget_).name();
      budget_.note(fmt::format("submitted shards {} as Slurm job {}", ranges_text(shards), name));
      for (const std::uint64_t shard : shards) ++open_.at(shard).without_progress;
      due.erase(due.begin(), end);
    }
  }

  void wait_for(std::list<JobArray>& arrays) {
    const double start = now();
    for (bool ended = false; !ended && !failed_ && !open_.empty() && !budget_.spent();) {
      const Budget pause = budget_.at_most(std::clamp((now() - start) / 10, 1.0, kLongestPause));
      while (!pause.spent()) {
        budget_.progress([&] {
          return fmt::format("{} of {} done", job_.shards - open_.size(), counted(job_.shards, "shard"));
        });
        poll(nullptr, 0, 200);
      }
      ended = std::ranges::all_of(arrays, &JobArray::has_ended);
      collect();
    }
  }

  const SlurmJob& job_;
  const Budget& budget_;
  std::map<std::uint64_t, Tries> open_;
  std::vector<std::string> results_;
  std::uint64_t array_size_ = kLargestArray;
  bool failed_ = false;  // or the system is flaky
};

}  // namespace

Merged run_on_slurm(const SlurmJob& job, const Budget& budget) { return Campaign(job, budget).run(); }

}  // namespace misstep
