#include "misstep/jobs/learning_job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <memory>
#include <vector>

#include "misstep/base/output_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/box/system.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/report/learning.hpp"

namespace misstep {
namespace {

constexpr int kLongestClaim = 100;

/// A system's copies, and what a learner needs to know of them.
struct OpenedSystem {
  OpenedSystem(const LearningJob& job, const Budget& budget) : system(job.system), options(job.options) {
    inputs = job.inputs.value_or(system.inputs());
    if (!job.inputs && inputs.empty() && options.from) inputs = options.from->inputs;
    if (!job.inputs && inputs.empty())
      throw UsageError("say which inputs the system takes: `inputs a,b,c` or `inputs_from MODEL`");
    options.no_reset = job.system.no_reset;
    if (!options.cache.empty()) options.fingerprint = system.fingerprint(budget, options.cache);
    owned = system.open(
        {.inputs = inputs},
        options.no_reset ? 1 : job.copies.value_or(std::max<std::size_t>(1, system.listed_copies())), budget);
    for (const std::unique_ptr<Box>& copy : owned) copies.push_back(copy.get());
  }

  System system;
  LearnOptions options;
  Names inputs;
  std::vector<std::unique_ptr<Box>> owned;
  std::vector<Box*> copies;
};

bool holds_something(const std::string& path) {
  std::error_code error;
  return std::filesystem::is_regular_file(path, error) && std::filesystem::file_size(path, error) > 0;
}

std::string first_line(const std::string& path) {
  std::string line(kLongestClaim, '\0');
  std::ifstream(path).get(line.data(), kLongestClaim);
  return line.substr(0, line.find('\0'));
}

bool holds_unproved_model(const std::string& path) { return first_line(path).starts_with(kUnprovedModel); }

/// The states for which the model in `path` is proved; `kNone`, which is more than any, if it was not
/// learned.
Id bound_of_model(const std::string& path) {
  const std::string line = replace_all(first_line(path), ",", "");
  const std::string start = replace_all(kProvedModel, ",", "");
  Id bound = kNone;
  if (line.starts_with(start)) std::from_chars(line.data() + start.size(), line.data() + line.size(), bound);
  return bound;
}

/// The file for a learned model. It is opened first, so that a bad path costs no learning.
class ModelOutput {
 public:
  explicit ModelOutput(const std::string& path) : path_(path) {
    check_dot_output(path);
    if (!path.empty()) file_.emplace(path);
  }

  std::string save(const Learning& learning) {
    if (!file_ || !learning.has_model()) return {};
    std::string path = path_;
    if (would_lose_a_better_model(learning)) {
      path = place_beside();
      file_.emplace(path);
    }
    file_->write(learning_dot(learning));
    file_->commit();
    return path;
  }

 private:
  [[nodiscard]] bool would_lose_a_better_model(const Learning& learning) const {
    if (!holds_something(path_) || holds_unproved_model(path_)) return false;
    return !learning.proved() || (learning.hurried && learning.exact_up_to < bound_of_model(path_));
  }

  [[nodiscard]] std::string place_beside() const {
    for (int number = 1;; ++number) {
      std::filesystem::path place(path_);
      place.replace_extension(number == 1 ? "partial.dot" : fmt::format("partial{}.dot", number));
      if (!holds_something(place) || holds_unproved_model(place) || bound_of_model(place) != kNone)
        return place;
    }
  }

  std::string path_;
  std::optional<OutputFile> file_;
};

}  // namespace

Saved<Learning> run_learn(const LearningJob& job, const Budget& budget) {
  ModelOutput output(job.output);
  const OpenedSystem system(job, budget);
  Saved<Learning> saved{learn(system.copies, system.inputs, system.options, budget)};
  saved.file = output.save(saved.result);
  return saved;
}

Saved<CheckResult> run_check(const LearningJob& job, const Specification& specification, CheckOptions options,
                             const Budget& budget) {
  ModelOutput output(job.output);
  const OpenedSystem system(job, budget);
  options.learning = system.options;
  Saved<CheckResult> saved{check(system.copies, system.inputs, specification, options, budget)};
  saved.file = output.save(saved.result.learning);
  return saved;
}

}  // namespace misstep
