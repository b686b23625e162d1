#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "misstep/model/word.hpp"

namespace misstep {

/// Distinct words, numbered from 0 in the order in which they were added: the nodes of a search over sets
/// or tuples of states, and its queue.
class WordTable {
 public:
  /// The number of `word`, and whether it is new. `word` must not be a view of this table.
  std::pair<Id, bool> add(WordView word);

  /// Valid until the next `add`.
  [[nodiscard]] WordView operator[](Id id) const {
    return WordView(letters_).subspan(starts_[id], starts_[id + 1] - starts_[id]);
  }
  [[nodiscard]] Word copy(Id id) const { return {(*this)[id].begin(), (*this)[id].end()}; }
  [[nodiscard]] Id size() const { return static_cast<Id>(starts_.size() - 1); }
  [[nodiscard]] std::size_t bytes() const {
    return letters_.capacity() * sizeof(Id) + starts_.capacity() * sizeof(std::size_t) +
           slots_.capacity() * sizeof(Slot);
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    Id id = kNone;
  };

  void grow();

  Word letters_;
  std::vector<std::size_t> starts_{0};
  std::vector<Slot> slots_;  // open addressing, at most half full
};

/// How a breadth-first search first reached each of its nodes, which are numbered in that order.
class Trail {
 public:
  /// Records the next node. One that the search starts from has the parent `kNone`.
  void add(Id parent, Input input) { links_.emplace_back(parent, input); }

  [[nodiscard]] Id parent(Id node) const { return links_[node].first; }
  /// The inputs that lead to `node` from a start.
  [[nodiscard]] Word word(Id node) const;
  /// The same, followed by `last`.
  [[nodiscard]] Word word(Id node, Input last) const;

 private:
  std::vector<std::pair<Id, Input>> links_;
};

}  // namespace misstep
