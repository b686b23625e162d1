#pragma once

#include <utility>
#include <vector>

#include "misstep/model/word.hpp"

namespace misstep {

/// How a search first reached each of its nodes, which are numbered in that order.
class Trail {
 public:
  /// Records the next node. One that the search starts from has the parent `kNone`.
  void add(Id parent, Id letter) { links_.emplace_back(parent, letter); }

  [[nodiscard]] Id size() const { return static_cast<Id>(links_.size()); }
  /// The letters that lead to `node` from a start.
  [[nodiscard]] Word word(Id node) const;
  /// The same, followed by `last`.
  [[nodiscard]] Word word(Id node, Id last) const;

 private:
  std::vector<std::pair<Id, Id>> links_;
};

}  // namespace misstep
