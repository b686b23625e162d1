#include "misstep/game/exposing_words.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "misstep/model/trail.hpp"
#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

std::uint64_t key(Id expected, Id actual) { return std::uint64_t{expected} << 32 | actual; }

/// Calls `visit` with each pair that `input` may lead to, and says whether `input` exposes `actual`.
template <class Visit>
bool step_pair(Observer& observer, Id expected, Id actual, Input input, const Visit& visit) {
  if (observer.moves(expected, input).empty()) return false;
  for (const Transducer::Move& move : observer.moves(actual, input)) {
    const Id after = observer.after(expected, input, move.output);
    if (after == kNone) return true;
    if (after != move.to) visit(after, move.to);
  }
  return false;
}

}  // namespace

ExposingWords::ExposingWords(Observer& observer, const Budget& budget)
    : observer_(observer), budget_(budget) {
  for (Id node = 0; node < observer.size(); ++node) {
    budget.check();
    (void)observer.moves(node);
  }
  words_.resize(observer.size());
}

const std::vector<Word>& ExposingWords::of(Id node) {
  if (words_[node]) return *words_[node];
  std::vector<Word> words;
  for (Id other = 0; other < observer_.size(); ++other) {
    budget_.check();
    const auto does_it = [&](const Word& word) { return exposes(word, node, other); };
    if (other == node || std::any_of(words.begin(), words.end(), does_it)) continue;
    if (std::optional<Word> word = shortest_exposing(node, other)) words.push_back(std::move(*word));
  }
  return words_[node].emplace(without_prefixes(std::move(words)));
}

bool ExposingWords::exposes(WordView word, Id expected, Id actual) {
  std::vector<std::pair<Id, Id>> pairs{{expected, actual}};
  for (const Input input : word) {
    for (const auto& [a, b] : std::exchange(pairs, {})) {
      if (step_pair(observer_, a, b, input, [&](Id c, Id d) { pairs.emplace_back(c, d); })) return true;
    }
    std::sort(pairs.begin(), pairs.end());
    pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  }
  return false;
}

std::optional<Word> ExposingWords::shortest_exposing(Id expected, Id actual) {
  constexpr std::size_t kBytesPerPair = 128;
  WordTable pairs;
  Trail trail;
  const auto add = [&](Id a, Id b, Id parent, Input input) {
    if (!alike_.contains(key(a, b)) && pairs.add(std::array{a, b}) == trail.size()) trail.add(parent, input);
  };
  add(expected, actual, kNone, kNone);
  for (Id pair = 0; pair < pairs.size(); ++pair) {
    budget_.check();
    require_memory((alike_.size() + pairs.size()) * kBytesPerPair, budget_, "the pairs of states");
    for (const Transducer::Moves choices : by_input(observer_.moves(pairs[pair][0]))) {
      const Input input = choices.front().input;
      if (step_pair(observer_, pairs[pair][0], pairs[pair][1], input,
                    [&](Id a, Id b) { add(a, b, pair, input); })) {
        return trail.word(pair, input);
      }
    }
  }
  for (Id pair = 0; pair < pairs.size(); ++pair) alike_.insert(key(pairs[pair][0], pairs[pair][1]));
  return std::nullopt;
}

}  // namespace misstep
