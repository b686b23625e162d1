#include "misstep/identify/uncertainty.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace misstep {
namespace {

using Answer = std::pair<Output, State>;

/// Appends a group to `groups` for each output in `answers`, which are sorted and distinct.
void append_groups(const std::vector<Answer>& answers, bool keep_single, Word& groups) {
  for (std::size_t first = 0, last = 0; first < answers.size(); first = last) {
    while (last < answers.size() && answers[last].first == answers[first].first) ++last;
    if (last - first == 1 && !keep_single) continue;
    for (std::size_t at = first; at < last; ++at) groups.push_back(answers[at].second);
    groups.push_back(kNone);
  }
}

Uncertainty in_order(const Word& groups) {
  std::vector<WordView> views;
  for (auto first = groups.begin(); first != groups.end();) {
    const auto last = std::find(first, groups.end(), kNone) + 1;
    views.emplace_back(std::exchange(first, last), last);
  }
  std::sort(views.begin(), views.end(), [](WordView a, WordView b) {
    return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end());
  });
  Uncertainty uncertainty;
  uncertainty.reserve(groups.size());
  WordView previous;
  for (const WordView view : views) {
    if (std::equal(view.begin(), view.end(), previous.begin(), previous.end())) continue;
    uncertainty.insert(uncertainty.end(), view.begin(), view.end());
    previous = view;
  }
  return uncertainty;
}

}  // namespace

UncertaintySteps::UncertaintySteps(const Mealy& machine, Aim aim)
    : machine_(machine), aim_(aim), complete_(machine.complete()) {}

Uncertainty UncertaintySteps::at_start() const {
  Word states(machine_.state_count());
  std::iota(states.begin(), states.end(), 0);
  return among(states);
}

Uncertainty UncertaintySteps::among(WordView states) {
  Uncertainty uncertainty(states.begin(), states.end());
  uncertainty.push_back(kNone);
  return uncertainty;
}

std::optional<Uncertainty> UncertaintySteps::after(WordView uncertainty, Input input) const {
  Word groups;
  std::vector<Answer> answers;
  for (const State state : uncertainty) {
    if (state != kNone) {
      const Mealy::Move& move = machine_.move(state, input);
      if (!move.defined()) return std::nullopt;
      answers.emplace_back(aim_ == Aim::kSynchronise ? 0 : move.output, move.to);
      continue;
    }
    std::sort(answers.begin(), answers.end());
    const auto merged = std::unique(answers.begin(), answers.end());
    if (merged != answers.end() && aim_ == Aim::kDistinguish) return std::nullopt;
    answers.erase(merged, answers.end());
    append_groups(answers, !complete_, groups);
    answers.clear();
  }
  return in_order(groups);
}

std::uint64_t UncertaintySteps::pairs(WordView uncertainty) {
  std::uint64_t pairs = 0;
  std::uint64_t earlier = 0;
  for (const State state : uncertainty) {
    if (state == kNone) {
      earlier = 0;
    } else {
      pairs += earlier++;
    }
  }
  return pairs;
}

}  // namespace misstep
