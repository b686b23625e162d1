#pragma once

#include <algorithm>
#include <bit>
#include <string>
#include <utility>
#include <vector>

#include "misstep/reduce/candidate_runner.hpp"
#include "misstep/reduce/pass.hpp"

namespace misstep {

/// Keeps the lightest interesting value, and searches for lighter ones. Every search returns whether it found
/// one, and lets the runner's `OutOfBudget` through, after which `best()` still holds.
template <class Value>
class Shrinker {
 public:
  struct Form {
    std::function<std::string(const Value&)> content;
    std::function<Weight(const Value&)> weight;
    /// Is told of each new best value, and may cut off what the test showed to be needless.
    std::function<void(Value&)> kept = [](Value&) {};
    /// Is told the name of the pass before each candidate.
    std::function<void(std::string_view)> trying = [](std::string_view) {};
  };

  /// `start` must be interesting.
  Shrinker(Value start, Form form, CandidateRunner& runner)
      : best_(std::move(start)), form_(std::move(form)), runner_(runner) {}

  [[nodiscard]] const Value& best() const { return best_; }

  /// Tries one candidate.
  bool offer(std::string_view name, const std::optional<Value>& candidate) {
    return keep_first(name, 1, [&candidate](std::size_t) { return candidate; }).has_value();
  }

  /// Applies `pass` to each item alone.
  bool each(const Pass<Value>& pass) { return pass.preorder ? descend(pass) : sweep(pass, 1, false); }

  /// Applies passes to single items, to a fixpoint. A tier is tried only when all before it find nothing.
  bool settle(const std::vector<std::vector<Pass<Value>>>& tiers) {
    bool shrunk = false;
    for (std::size_t tier = 0; tier < tiers.size();) {
      bool found = false;
      for (const Pass<Value>& pass : tiers[tier]) found |= each(pass);
      tier = found ? 0 : tier + 1;
      shrunk |= found;
    }
    return shrunk;
  }

  /// Applies each pass to all its items, then to halves, quarters and so on down to single items. The pass
  /// with the fewest chunks goes next, so coarse moves of every kind come before fine ones of any.
  ///
  /// Unlike ddmin it never starts over: if k of n items must stay, a pass takes O(k log(n/k)) tests.
  bool halve(const std::vector<Pass<Value>>& passes) {
    bool shrunk = false;
    std::vector<std::size_t> sizes(passes.size(), std::size_t{1} << 62);
    for (;;) {
      std::optional<std::pair<std::size_t, std::size_t>> cheapest;  // chunks, pass
      for (std::size_t index = 0; index < passes.size(); ++index) {
        const std::size_t items = passes[index].count(best_);
        sizes[index] = std::min(sizes[index], std::bit_ceil(items));
        if (sizes[index] == 0) continue;
        const std::pair cost{chunks(items, sizes[index]), index};
        cheapest = std::min(cheapest.value_or(cost), cost);
      }
      if (!cheapest) return shrunk;
      shrunk |= sweep(passes[cheapest->second], sizes[cheapest->second], true);
      sizes[cheapest->second] /= 2;
    }
  }

  /// The baseline: Zeller and Hildebrandt, "Simplifying and isolating failure-inducing input" (2002). Tries
  /// to keep each chunk alone, then to remove each, and starts over after every success. O(n^2) tests.
  void ddmin(const Pass<Value>& pass) {
    for (std::size_t parts = 2, items = pass.count(best_); items > 0; items = pass.count(best_)) {
      parts = std::min(parts, items);
      const auto found = keep_first(pass.name, 2 * parts, [&](std::size_t index) -> std::optional<Value> {
        const Chunk chunk{index % parts * items / parts, (index % parts + 1) * items / parts};
        if (index >= parts) return pass.apply(best_, chunk);
        const std::optional<Value> front = pass.apply(best_, {chunk.end, items});
        return front ? pass.apply(*front, {0, chunk.begin}) : std::nullopt;
      });
      if (!found && parts == items) return;
      if (!found) {
        parts *= 2;
      } else {
        parts = *found < parts ? 2 : std::max<std::size_t>(parts - 1, 2);
      }
    }
  }

  /// Whether the test said no to `pass` on each single item. After a fixpoint the cache knows every answer.
  bool is_minimal(const Pass<Value>& pass) {
    const std::size_t doubts = runner_.doubts();
    return !each(pass) && runner_.doubts() == doubts;
  }

 private:
  static std::size_t chunks(std::size_t items, std::size_t size) { return (items + size - 1) / size; }

  /// Keeps the first of `count` proposals that is lighter and interesting, and returns its index.
  std::optional<std::size_t> keep_first(std::string_view name, std::size_t count,
                                        const std::function<std::optional<Value>(std::size_t)>& propose) {
    const Weight limit = form_.weight(best_);
    const auto found = runner_.first_interesting(count, [&](std::size_t index) -> std::optional<std::string> {
      const std::optional<Value> candidate = propose(index);
      if (!candidate || form_.weight(*candidate) >= limit) return std::nullopt;
      form_.trying(name);
      return form_.content(*candidate);
    });
    if (found) {
      best_ = *propose(*found);
      form_.kept(best_);
    }
    return found;
  }

  /// Applies `pass` to each chunk of `size` items, the last first. If `halving`, chunks of twice the size
  /// have failed, so when one half of such a chunk goes the other is taken to be needed.
  bool sweep(const Pass<Value>& pass, std::size_t size, bool halving) {
    bool shrunk = false;
    std::size_t items = pass.count(best_);
    for (std::size_t left = chunks(items, size); left > 0;) {
      const auto found = keep_first(pass.name, left, [&](std::size_t index) {
        const std::size_t begin = (left - 1 - index) * size;
        return pass.apply(best_, {begin, std::min(begin + size, items)});
      });
      if (!found) break;
      shrunk = true;
      left -= *found + 1;
      if (halving) left -= left % 2;
      items = pass.count(best_);
      left = std::min(left, chunks(items, size));
    }
    return shrunk;
  }

  bool descend(const Pass<Value>& pass) {
    bool shrunk = false;
    for (std::size_t at = 0, items = pass.count(best_); at < items; items = pass.count(best_)) {
      const auto found = keep_first(pass.name, items - at, [&](std::size_t index) {
        return pass.apply(best_, {at + index, at + index + 1});
      });
      if (!found) break;
      shrunk = true;
      at += *found;
    }
    return shrunk;
  }

  Value best_;
  Form form_;
  CandidateRunner& runner_;
};

}  // namespace misstep
