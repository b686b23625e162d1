#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "misstep/reduce/candidate_runner.hpp"

namespace misstep {

/// How big a value is, most important measure first. Only lighter candidates are tried, so every search ends.
using Weight = std::array<std::size_t, 4>;

/// The items numbered from `begin` up to, but without, `end`.
struct Chunk {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] bool holds(std::size_t item) const { return begin <= item && item < end; }
  [[nodiscard]] std::size_t size() const { return end - begin; }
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
  /// How many items of a value the move can be applied to.
  std::function<std::size_t(const Value&)> count;
  /// The value after the move is applied to a chunk of them, or nothing if that makes no sense.
  std::function<std::optional<Value>(const Value&, Chunk)> apply;
};

/// Keeps the lightest interesting value, and searches for lighter ones. Every search returns whether it found
/// one, and lets the runner's `OutOfBudget` through, after which `best()` still holds.
template <class Value>
class Shrinker {
 public:
  struct Form {
    std::function<std::string(const Value&)> content;
    std::function<Weight(const Value&)> weight;
    /// Is told of each new best value, and may cut off what the test showed to be needless.
    std::function<void(Value&)> kept;
  };

  /// `start` must be interesting.
  Shrinker(Value start, Form form, CandidateRunner& runner)
      : best_(std::move(start)), form_(std::move(form)), runner_(runner) {}

  [[nodiscard]] const Value& best() const { return best_; }

  /// Keeps the first of `count` proposals that is lighter and interesting, and returns its index.
  std::optional<std::size_t> keep_first(std::size_t count,
                                        const std::function<std::optional<Value>(std::size_t)>& propose) {
    const Weight limit = form_.weight(best_);
    const auto found = runner_.first_interesting(count, [&](std::size_t index) -> std::optional<std::string> {
      const std::optional<Value> candidate = propose(index);
      if (!candidate || form_.weight(*candidate) >= limit) return std::nullopt;
      return form_.content(*candidate);
    });
    if (found) {
      best_ = *propose(*found);
      form_.kept(best_);
    }
    return found;
  }

  /// Applies `pass` to each item alone, the last first.
  bool each(const Pass<Value>& pass) { return sweep(pass, 1, false); }

  /// Applies `pass` to all items, then to halves, quarters and so on down to chunks of `least` items. Unlike
  /// ddmin it never starts over. If k of n items must stay, that takes O(k log(n/k)) tests, and under 2n.
  bool halve(const Pass<Value>& pass, std::size_t least = 1) {
    bool shrunk = false;
    for (std::size_t size = std::bit_ceil(pass.count(best_)); size >= least; size /= 2) {
      shrunk |= sweep(pass, size, true);
    }
    return shrunk;
  }

  /// Applies `pass` to each chunk of `size` items, the last first. If `halving`, chunks of twice the size
  /// have just failed, so when one half of such a chunk goes the other is taken to be needed.
  bool sweep(const Pass<Value>& pass, std::size_t size, bool halving) {
    bool shrunk = false;
    std::size_t items = pass.count(best_);
    for (std::size_t left = (items + size - 1) / size; left > 0;) {
      const auto found = keep_first(left, [&](std::size_t index) {
        const std::size_t begin = (left - 1 - index) * size;
        return pass.apply(best_, {begin, std::min(begin + size, items)});
      });
      if (!found) break;
      shrunk = true;
      left -= *found + 1;
      if (halving) left -= left % 2;
      items = pass.count(best_);
      left = std::min(left, (items + size - 1) / size);
    }
    return shrunk;
  }

 private:
  Value best_;
  Form form_;
  CandidateRunner& runner_;
};

}  // namespace misstep
