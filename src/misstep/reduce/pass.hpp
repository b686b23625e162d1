#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>

namespace misstep {

/// How big a value is, most important measure first. Only lighter candidates are tried, so every search ends.
using Weight = std::array<std::size_t, 4>;

/// The items numbered from `begin` up to, but without, `end`.
struct Chunk {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] bool holds(std::size_t item) const { return begin <= item && item < end; }
};

/// `items` without those in `chunk`.
template <class Sequence>
[[nodiscard]] Sequence without(const Sequence& items, Chunk chunk) {
  Sequence rest(items.begin(), items.begin() + chunk.begin);
  rest.insert(rest.end(), items.begin() + chunk.end, items.end());
  return rest;
}

/// One kind of move. It knows nothing of tests or processes.
template <class Value>
struct Pass {
  std::string_view name;
  /// How many items of a value the move can be applied to.
  std::function<std::size_t(const Value&)> count;
  /// The value after the move is applied to a chunk of them, or nothing if that makes no sense. A pass that
  /// is never halved is given one item at a time.
  std::function<std::optional<Value>(const Value&, Chunk)> apply;
  /// Items are tried last to first, so that a move renumbers none that is still to come. The nodes of a tree
  /// are better tried in preorder, and again where a move worked.
  bool preorder = false;
};

}  // namespace misstep
