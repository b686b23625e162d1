#include "misstep/reduce/candidate_runner.hpp"

#include <algorithm>
#include <future>
#include <list>
#include <utility>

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

std::optional<std::size_t> CandidateRunner::first_interesting(std::size_t count, const Proposal& propose) {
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
