#include "misstep/learn/rivest_schapire.hpp"

#include <algorithm>

namespace misstep {
namespace {

/// Below this length, what a shorter suffix saves does not pay for the search.
constexpr std::size_t kShortEnough = 12;

/// A word that the hypothesis gets wrong, at its last input, after the access word of a state.
struct Failure {
  State state;
  Word word;
};

std::optional<Failure> try_from(Oracle& oracle, const Hypothesis& hypothesis, State state, WordView word) {
  const auto length = oracle.test(hypothesis.access[state], hypothesis.machine, state, word);
  if (!length) return std::nullopt;
  return Failure{state, {word.begin(), word.begin() + *length}};
}

/// Moves the start of `failure` on, until it would not fail one input later.
Failure start_late(Oracle& oracle, const Hypothesis& hypothesis, Failure failure) {
  // The last input alone never fails, because the hypothesis has its outputs from the access words.
  std::size_t passing = failure.word.size() - 1;
  while (passing > 1) {
    const std::size_t size = failure.word.size();
    const std::size_t back = std::max<std::size_t>(1, (size - passing) * 2 / 5);
    const std::size_t skip = std::max(passing / 2, passing - std::min(passing, back));
    const WordView word = failure.word;
    const State state = hypothesis.machine.after(failure.state, word.first(skip));
    if (auto later = try_from(oracle, hypothesis, state, word.subspan(skip))) {
      failure = std::move(*later);
      passing = std::min(passing - skip, failure.word.size() - 1);
    } else {
      passing = skip;
    }
  }
  return failure;
}

Failure drop_needless_inputs(Oracle& oracle, const Hypothesis& hypothesis, Failure failure) {
  for (std::size_t at = 1; at + 1 < failure.word.size() && failure.word.size() > kShortEnough;) {
    Word shorter = failure.word;
    shorter.erase(shorter.begin() + at);
    if (auto found = try_from(oracle, hypothesis, failure.state, shorter)) {
      failure = std::move(*found);
    } else {
      ++at;
    }
  }
  return failure;
}

}  // namespace

WrongTransition find_wrong_transition(Oracle& oracle, const Hypothesis& hypothesis, Word counterexample) {
  Failure failure = start_late(oracle, hypothesis, {hypothesis.machine.initial(), std::move(counterexample)});
  const std::size_t length = failure.word.size();
  failure = drop_needless_inputs(oracle, hypothesis, std::move(failure));
  if (failure.word.size() < length) failure = start_late(oracle, hypothesis, std::move(failure));
  WrongTransition wrong{failure.state, failure.word[0], {failure.word.begin() + 1, failure.word.end()}};
  oracle.ask(hypothesis.access[hypothesis.machine.move(wrong.state, wrong.input).to], wrong.suffix);
  return wrong;
}

}  // namespace misstep
