#include "misstep/learn/teacher.hpp"

#include <algorithm>
#include <map>

#include "misstep/learn/answer_cache.hpp"

namespace misstep {
namespace {

/// After this many runs for each one asked for, a vote is given up.
constexpr std::size_t kMostRunsPerRepeat = 20;

Word prefix(WordView word, std::size_t length) { return {word.begin(), word.begin() + length}; }

bool starts_with(WordView word, WordView start) { return agreement(word, start) == start.size(); }

/// Cuts `outputs` after the first that differs from `expected`, and says whether there is one.
bool cut_at_surprise(Word& outputs, WordView expected) {
  const std::size_t same = agreement(outputs, expected);
  if (same == std::min(outputs.size(), expected.size())) return false;
  outputs.resize(same + 1);
  return true;
}

struct Tally {
  Output leader = kNone;
  std::size_t lead = 0;  // over all other answers together; 0 without a majority
};

Tally tally(const std::vector<Word>& runs, std::size_t at) {
  std::map<Output, std::size_t> votes;
  for (const Word& run : runs) ++votes[run[at]];
  for (const auto& [output, count] : votes) {
    if (2 * count > runs.size()) return {output, 2 * count - runs.size()};
  }
  return {};
}

}  // namespace

std::size_t agreement(WordView a, WordView b) {
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

Contradiction::Contradiction(WordView inputs, WordView first, WordView second)
    : NoVerdict("the system gave two answers to the same inputs") {
  const std::size_t length = agreement(first, second) + 1;
  runs = {{prefix(inputs, length), prefix(first, length)}, {prefix(inputs, length), prefix(second, length)}};
}

const Word& Teacher::ask(WordView inputs, WordView expected) {
  const std::size_t paid =
      last_.inputs.empty() || !starts_with(inputs, last_.inputs) ? 0 : last_.inputs.size() + 1;
  bool old = false;
  if (cache_ != nullptr) {
    last_.outputs = cache_->recall(inputs);
    old = cut_at_surprise(last_.outputs, expected) || last_.outputs.size() == inputs.size();
  }
  if (old) {
    driver_.budget().check();
  } else {
    ask_box(inputs, expected);
    if (cache_ != nullptr) cache_->record(inputs.first(last_.outputs.size()), last_.outputs);
  }
  last_.inputs.assign(inputs.begin(), inputs.begin() + last_.outputs.size());
  const std::size_t cost = std::max(last_.inputs.size() + 1, paid) - paid;
  work_ += cost;
  if (old) recalled_ += cost;
  return last_.outputs;
}

void Teacher::retry(const Run& run) {
  driver_.reset();
  current_ = {};
  last_.inputs.clear();
  ask_box(run.inputs, run.outputs);
  if (cache_ != nullptr) cache_->expect_same(run.inputs, last_.outputs);
  if (last_.outputs != run.outputs) throw Contradiction(run.inputs, run.outputs, last_.outputs);
  ++retried_;
}

void Teacher::retry_sample(std::uint64_t seed) {
  if (cache_ == nullptr) return;
  for (const Run& run : cache_->sample(std::max<std::size_t>(32, cache_->old_runs() / 50), seed)) retry(run);
}

void Teacher::ask_box(WordView inputs, WordView expected) {
  if (repeat_ > 1) {
    vote(inputs, expected);
  } else {
    run_once(inputs, expected);
  }
}

void Teacher::run_once(WordView inputs, WordView expected) {
  if (!starts_with(inputs, current_.inputs)) {
    driver_.reset();
    current_.inputs.clear();
    current_.outputs.clear();
  }
  bool surprised = agreement(current_.outputs, expected) < std::min(current_.outputs.size(), expected.size());
  for (std::size_t at = current_.inputs.size(); at < inputs.size() && !surprised; ++at) {
    current_.outputs.push_back(driver_.step(inputs[at]));
    current_.inputs.push_back(inputs[at]);
    surprised = at < expected.size() && current_.outputs.back() != expected[at];
  }
  last_.outputs = current_.outputs;
  cut_at_surprise(last_.outputs, expected);
}

// A plain majority of three is wrong once in 140 answers if one in 20 is noise, and a learner needs
// thousands. So an answer must lead by `repeat_` votes, and once there has been noise, a new answer by twice
// as many.
void Teacher::vote(WordView inputs, WordView expected) {
  std::vector<Word> runs;
  Word& settled = last_.outputs;
  settled.clear();
  while (settled.size() < inputs.size()) {
    const std::size_t at = settled.size();
    const Output foreseen = at < expected.size() ? expected[at] : kNone;
    const Tally votes = tally(runs, at);
    seen_noise_ = seen_noise_ || votes.lead < runs.size();
    if (votes.lead >= (seen_noise_ && votes.leader != foreseen ? 2 * repeat_ : repeat_)) {
      settled.push_back(votes.leader);
      if (foreseen != kNone && votes.leader != foreseen) return;
    } else if (runs.size() < kMostRunsPerRepeat * repeat_) {
      runs.push_back(driver_.run(inputs));
    } else {
      const auto other =
          std::find_if(runs.begin(), runs.end(), [&](const Word& run) { return run[at] != runs[0][at]; });
      throw Contradiction(inputs, runs[0], *other);
    }
  }
}

}  // namespace misstep
