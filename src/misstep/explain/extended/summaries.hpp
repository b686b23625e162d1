#pragma once

#include <cstdint>
#include <queue>
#include <vector>

#include "misstep/base/word_table.hpp"
#include "misstep/explain/extended/attempt.hpp"

namespace misstep {

/// The closest run of a pushdown machine by the recurrences of Kumar, Kumar and Viswanathan, "On the
/// complexity of error explanation" (2005), section 4.1.
///
/// An item is their B(u, v, i, j): the cheapest balanced run from control u at event i to v at j. It departs
/// from the paper in three ways. A push may be followed at once by its pop. Events may be inserted and
/// deleted, and moves may be silent. And items are made on demand, cheapest first, counting what it cost to
/// get to (u, i): so only those cheaper than the answer are made. Equally cheap explanations are ordered by
/// `Tie`.
///
/// With n events and q controls, O(n^2 q^2) items and O(n^3 q^3) steps for each push and pop.
class SummarySearch final : public Attempt {
 public:
  /// Starts in `control` with `stack`, whose top is last.
  SummarySearch(const StackProblem& problem, Id control, WordView stack, const Budget& budget);

  void work(DistanceBounds& bounds, std::uint64_t effort) override;

 private:
  using Weight = __uint128_t;  // the price, and below it the two parts of a `Tie`
  using Move = PushdownSpace::Move;

  // A frame is the item at which a balanced run begins: the start, or just after a push.
  struct Place {
    Id frame;  // `kNone` in a frame itself
    Id at;     // one past the trace when the word has ended
    Id control;
  };

  struct Item {
    Weight weight = ~Weight{0};
    Id before = kNone;  // the item that `step` leads on from
    Id inner = kNone;   // if `step` is a push: the item that `pop` leads on from
    RunStep step;
    RunStep pop;
  };

  // A push that enters a frame, or a pop that leaves it.
  struct Crossing {
    Weight weight;  // from the start for a push, from the frame for a pop
    Id item;
    RunStep step;
    Place to;  // for a push, only the frame to return to
  };

  struct Crossings {
    std::vector<Crossing> pushes;
    std::vector<Crossing> pops;
  };

  Id reach(const Place& place, const Item& item);
  [[nodiscard]] Place place_of(Id item) const;
  [[nodiscard]] Weight weight_of(const RunStep& step) const;
  Crossings& crossings(Id frame, Id symbol);
  void join(const Crossing& push, const Crossing& pop);
  void take(Id item, const RunStep& step, Id at_after);
  void expand(Id item);
  [[nodiscard]] bool is_goal(Id item);
  [[nodiscard]] Explanation explanation(Id goal) const;
  void check_budget() const;

  StackProblem problem_;
  Budget budget_;
  WordTable places_;
  std::vector<Item> items_;
  WordTable doors_;  // a frame and a stack symbol
  std::vector<Crossings> crossings_;
  std::size_t crossing_count_ = 0;
  std::priority_queue<std::pair<Weight, Id>, std::vector<std::pair<Weight, Id>>, std::greater<>> queue_;
  std::uint64_t steps_ = 0;
};

}  // namespace misstep
