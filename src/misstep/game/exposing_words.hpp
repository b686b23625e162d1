#pragma once

#include <optional>
#include <unordered_set>
#include <vector>

#include "misstep/game/observer.hpp"

namespace misstep {

/// Words that tell whether a nondeterministic system is where its model says, made on demand. A word exposes
/// one node of an observer as another if the first can answer it in a way that the second cannot.
class ExposingWords {
 public:
  /// Makes every node of `observer`, and keeps a reference to it. Throws `OutOfBudget`, as `of` does.
  ExposingWords(Observer& observer, const Budget& budget);

  /// Short words that together expose, as `node`, every node that any word exposes.
  [[nodiscard]] const std::vector<Word>& of(Id node);

 private:
  [[nodiscard]] bool exposes(WordView word, Id expected, Id actual);
  [[nodiscard]] std::optional<Word> shortest_exposing(Id expected, Id actual);

  Observer& observer_;
  Budget budget_;
  std::vector<std::optional<std::vector<Word>>> words_;  // by node
  std::unordered_set<std::uint64_t> alike_;              // pairs that no word exposes
};

}  // namespace misstep
