#include "misstep/reduce/candidate_runner.hpp"

#include <algorithm>
#include <future>
#include <list>
#include <utility>
#include <vector>

namespace misstep {

/// A test that has been started. Destroying it cancels the test and waits for its end.
struct CandidateRunner::Trial {
  Trial(std::size_t its_index, std::size_t its_hash) : index(its_index), hash(its_hash) {}
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() { cancel = true; }

  std::size_t index;
  std::size_t hash;
  std::atomic<bool> cancel{false};
  std::future<Interest> answer;
};

CandidateRunner::CandidateRunner(CandidateTest test, const Budget& budget, std::size_t jobs)
    : test_(std::move(test)), budget_(budget), jobs_(std::max<std::size_t>(jobs, 1)) {}

CandidateRunner::CandidateRunner(BatchTest test, const Budget& budget, std::size_t width)
    : batch_test_(std::move(test)), budget_(budget), jobs_(std::max<std::size_t>(width, 1)) {}

std::optional<std::size_t> CandidateRunner::first_in_batches(std::size_t count, const Proposal& propose) {
  const std::hash<std::string> hash;
  for (std::size_t next = 0; next < count;) {
    std::vector<std::string> contents;
    std::vector<std::size_t> indices;
    for (; next < count && contents.size() < jobs_; ++next) {
      budget_.check();
      std::optional<std::string> content = propose(next);
      if (!content || rejected_.contains(hash(*content))) continue;
      contents.push_back(std::move(*content));
      indices.push_back(next);
    }
    const std::optional<std::size_t> found = contents.empty() ? std::nullopt : batch_test_(contents);
    for (std::size_t at = 0; at < found.value_or(contents.size()); ++at)
      rejected_.emplace(hash(contents[at]), Interest::kNo);
    if (found) return indices[*found];
  }
  return std::nullopt;
}

std::optional<std::size_t> CandidateRunner::first_interesting(std::size_t count, const Proposal& propose) {
  if (batch_test_) return first_in_batches(count, propose);
  std::list<Trial> trials;
  const auto start = [&](std::size_t index, std::string content) {
    const std::size_t hash = std::hash<std::string>{}(content);
    const auto is_twin = [hash](const Trial& trial) { return trial.hash == hash; };
    if (const auto known = rejected_.find(hash); known != rejected_.end()) {
      doubts_ += known->second == Interest::kUnknown ? 1 : 0;
      return;
    }
    if (std::any_of(trials.begin(), trials.end(), is_twin)) return;
    Trial& trial = trials.emplace_back(index, hash);
    trial.answer = std::async(jobs_ == 1 ? std::launch::deferred : std::launch::async,
                              [this, &trial, own = std::move(content)] { return test_(own, trial.cancel); });
  };

  for (std::size_t next = 0;; trials.pop_front()) {
    for (; next < count && trials.size() < jobs_; ++next) {
      budget_.check();
      if (std::optional<std::string> content = propose(next)) start(next, std::move(*content));
    }
    if (trials.empty()) return std::nullopt;
    const Interest answer = trials.front().answer.get();
    if (answer == Interest::kYes) break;
    budget_.check();  // a test that the budget cut off has rejected nothing
    rejected_.emplace(trials.front().hash, answer);
    doubts_ += answer == Interest::kUnknown ? 1 : 0;
  }
  for (Trial& trial : trials) trial.cancel = true;
  return trials.front().index;
}

bool CandidateRunner::interesting(std::string_view content) {
  return first_interesting(1, [content](std::size_t) { return std::string(content); }).has_value();
}

}  // namespace misstep
