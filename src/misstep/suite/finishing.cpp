#include "misstep/suite/finishing.hpp"

#include <queue>
#include <set>
#include <tuple>
#include <utility>

#include "misstep/base/random.hpp"
#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

// Which transitions the chosen tests take.
class Coverage {
 public:
  explicit Coverage(const Mealy& machine)
      : machine_(machine), met_in_(std::size_t{machine.state_count()} * machine.input_count()) {}

  // The transitions of `test` that no chosen test takes.
  double news(WordView test) { return mark(test, ++visit_); }
  void choose(WordView test) { mark(test, kChosen); }

 private:
  static constexpr std::uint64_t kChosen = ~std::uint64_t{0};

  double mark(WordView test, std::uint64_t visit) {
    double count = 0;
    State state = machine_.initial();
    for (const Input input : test) {
      std::uint64_t& met = met_in_[std::size_t{state} * machine_.input_count() + input];
      if (met < visit) {
        met = visit;
        ++count;
      }
      state = machine_.move(state, input).to;
    }
    return count;
  }

  const Mealy& machine_;
  std::vector<std::uint64_t> met_in_;
  std::uint64_t visit_ = 0;
};

}  // namespace

void check_as_drawn(const Mealy& machine, const Minimized& minimized, const Identifiers& identifiers,
                    std::vector<Word>& tests) {
  const auto words_after = [&](State state, Input input) -> const std::vector<Word>& {
    return identifiers[minimized.state_of[machine.move(state, input).to]];
  };
  std::set<std::tuple<State, Input, Id>> done;  // a transition, and a word after it or `kNone`
  for (const Word& test : tests) {
    State state = machine.initial();
    for (std::size_t at = 0; at < test.size(); state = machine.move(state, test[at++]).to) {
      const std::vector<Word>& words = words_after(state, test[at]);
      if (words.empty()) done.emplace(state, test[at], kNone);
      for (Id word = 0; word < words.size(); ++word) {
        if (is_prefix(words[word], WordView(test).subspan(at + 1))) done.emplace(state, test[at], word);
      }
    }
  }
  const AccessTree access(machine);
  for (const State state : access.order()) {
    for (Input input = 0; input < machine.input_count(); ++input) {
      if (!machine.move(state, input).defined()) continue;
      const std::vector<Word>& words = words_after(state, input);
      const Word start = joined(access.word(state), WordView(&input, 1));
      if (words.empty() && !done.contains({state, input, kNone})) tests.push_back(start);
      for (Id word = 0; word < words.size(); ++word) {
        if (!done.contains({state, input, word})) tests.push_back(joined(start, words[word]));
      }
    }
  }
}

std::vector<Word> likely_faults_first(const Mealy& machine, std::vector<Word> tests, double reset_cost,
                                      std::uint64_t seed) {
  Random(seed).shuffle(tests);
  Coverage coverage(machine);
  const auto yield = [&](Id test) {
    return coverage.news(tests[test]) / (reset_cost + static_cast<double>(tests[test].size()));
  };
  std::priority_queue<std::pair<double, Id>> queue;  // yields only fall, so an old one is an upper bound
  for (Id test = 0; test < tests.size(); ++test) queue.emplace(yield(test), test);
  std::vector<Word> ordered;
  while (!queue.empty()) {
    constexpr double kNearlyAsGood = 0.8;
    const auto [before, test] = queue.top();
    queue.pop();
    const double now = yield(test);
    if (now == 0) continue;
    if (now < before * kNearlyAsGood) {
      queue.emplace(now, test);
      continue;
    }
    coverage.choose(tests[test]);
    ordered.push_back(std::exchange(tests[test], {}));
  }
  for (Word& test : tests) {
    if (!test.empty()) ordered.push_back(std::move(test));
  }
  return ordered;
}

}  // namespace misstep
