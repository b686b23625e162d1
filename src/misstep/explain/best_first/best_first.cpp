#include "misstep/explain/best_first/best_first.hpp"

#include <queue>
#include <tuple>

#include "misstep/base/error.hpp"
#include "misstep/base/random.hpp"
#include "misstep/explain/flat_map.hpp"
#include "misstep/explain/ties.hpp"

namespace misstep {
namespace {

using Move = StateSpace::Move;
using Order = Pursuit::Order;

// A greedy search multiplies the estimate, expands few nodes of one place and cost, and looks back a short
// way.
constexpr std::uint64_t kGreedyWeight = 3;
constexpr Id kGreedyWidth = 256;
constexpr Id kGreedyLag = 64;

struct Node {
  std::uint64_t bound = 0;  ///< on the cost of a whole run through it, or through its successors yet unmade
  Tie tie;
  std::uint64_t turn = 0;
  std::uint64_t cost = 0;
  std::uint64_t word = 0;  ///< a hash of the corrected trace so far
  Id at = 0;
  State state = 0;
  Id run = kNone;
  bool entered = false;

  bool operator<(const Node& other) const {
    return std::tie(bound, tie, turn) > std::tie(other.bound, other.tie, other.turn);
  }
};

class BestFirst {
 public:
  BestFirst(StateSpace& space, Liveness& liveness, WordView trace, const SearchOptions& options,
            const Pursuit& pursuit, const Budget& budget)
      : space_(space),
        liveness_(liveness),
        trace_(trace),
        options_(options),
        pursuit_(pursuit),
        budget_(budget) {}

  Explained run() {
    try {
      const State start = space_.start();
      if (const auto bound = bound_of(0, 0, start); bound != kHopeless)
        queue_.push({.bound = bound, .state = start});
      while (!queue_.empty() && result_.explanations.size() < pursuit_.top) advance();
    } catch (const OutOfBudget&) {
      result_.optimal = false;
    }
    if (pursuit_.order == Order::kGreedy)
      return {.explanations = std::move(result_.explanations), .optimal = false};
    return std::move(result_);
  }

 private:
  void advance() {
    const Node node = queue_.top();
    queue_.pop();
    if (result_.explanations.empty()) result_.lower_bound = node.bound;
    if (++pops_ % 256 == 0 || steps_ > pursuit_.max_work) check_limits();
    if (!node.entered) {
      if (!enter(node)) return;
      if (node.at == trace_.size() && liveness_.may_end(node.state, options_.rules.prefix, budget_) &&
          !std::exchange(reported_[node.word >> 1], true)) {
        result_.explanations.push_back(trail_.explanation(node.run, node.cost));
      }
    }
    expand(node);
  }

  void check_limits() const {
    const std::size_t bytes = 2 * queue_.size() * sizeof(Node) + trail_.bytes() + entries_.bytes() +
                              prefixes_.bytes() + space_.bytes();
    if (steps_ > pursuit_.max_work || bytes > budget_.memory()) throw OutOfBudget("the search is too large");
    budget_.check();
  }

  [[nodiscard]] bool full(Id at, State state) const {
    const Id* const entries = entries_.find(pair_key(at, state));
    return entries != nullptr && *entries >= pursuit_.top;
  }

  bool enter(const Node& node) {
    if (full(node.at, node.state)) return false;
    const std::uint64_t pair = pair_key(node.at, node.state);
    if (pursuit_.top > 1 && std::exchange(prefixes_[mix(pair ^ node.word) >> 1], true)) return false;
    if (pursuit_.order == Order::kGreedy) {
      furthest_ = std::max(furthest_, node.at);
      if (node.at + kGreedyLag < furthest_) return false;
      if (++crowd_[pair_key(node.at, static_cast<Id>(node.cost))] > kGreedyWidth) return false;
    }
    ++entries_[pair];
    return true;
  }

  [[nodiscard]] std::uint64_t bound_of(std::uint64_t cost, Id at, State state) const {
    const std::uint64_t rest = pursuit_.estimate ? pursuit_.estimate(at, state) : 0;
    return rest == kHopeless ? kHopeless
                             : cost + rest * (pursuit_.order == Order::kGreedy ? kGreedyWeight : 1);
  }

  /// Queues the successors that are due at the node's bound, and the node again for the next dearer ones.
  void expand(Node node) {
    space_.moves(node.state, moves_);
    steps_ += moves_.size() + 1;
    due_.clear();
    next_bound_ = kHopeless;
    const bool more = node.at < trace_.size();
    for (const Move& move : moves_) {
      if (more && move.event == trace_[node.at]) consider(node, move, node.at + 1, std::nullopt);
    }
    for (const Move& move : moves_) {
      if (move.event == kNone) consider(node, move, node.at, std::nullopt);
    }
    for (const EditOp op : options_.rules.prefer) {
      if (options_.rules.price(op) && (more || op == EditOp::kInsert)) consider_edits(node, op);
    }
    if (next_bound_ != kHopeless) {
      node.bound = next_bound_;
      node.entered = true;
      due_.push_back(node);
    }
    if (pursuit_.order != Order::kFair) std::ranges::reverse(due_);
    for (Node& due : due_) {
      ++turns_;
      due.turn = pursuit_.order == Order::kFair ? pair_key(~due.at, static_cast<Id>(turns_)) : ~turns_;
      queue_.push(due);
    }
  }

  void consider_edits(const Node& node, EditOp op) {
    if (op == EditOp::kDelete) {
      consider(node, {.to = node.state}, node.at + 1, Edit{op, node.at, trace_[node.at]});
      return;
    }
    const bool inserts = op == EditOp::kInsert;
    for (const Move& move : moves_) {
      if (move.event == kNone || (!inserts && move.event == trace_[node.at])) continue;
      consider(node, move, inserts ? node.at : node.at + 1, Edit{op, node.at, move.event});
    }
  }

  void consider(const Node& from, const Move& move, Id at, const std::optional<Edit>& edit) {
    if (full(at, move.to)) return;
    const std::uint64_t cost = from.cost + (edit ? price_of(*edit, trace_, options_.rules) : 0);
    const std::uint64_t bound = bound_of(cost, at, move.to);
    if (bound > from.bound) next_bound_ = std::min(next_bound_, bound);
    if (bound > from.bound || (from.entered && bound < from.bound)) return;
    const Id letter = options_.by_inputs ? move.input : move.event;
    const bool ranked = edit && pursuit_.order == Order::kFair;
    due_.push_back(
        {.bound = bound,
         .tie = ranked ? from.tie.after(edit->op, trace_.size() - from.at, options_.rules) : from.tie,
         .cost = cost,
         .word = letter == kNone ? from.word : mix(from.word + letter + 1),
         .at = at,
         .state = move.to,
         .run = trail_.extend(from.run, edit, move.input)});
  }

  StateSpace& space_;
  Liveness& liveness_;
  WordView trace_;
  const SearchOptions& options_;
  const Pursuit& pursuit_;
  const Budget& budget_;

  Explained result_;
  std::priority_queue<Node> queue_;
  EditTrail trail_;
  FlatMap<Id> entries_;  // how often each pair of a place and a state was entered
  FlatMap<bool> prefixes_;
  FlatMap<bool> reported_;
  FlatMap<Id> crowd_;
  Id furthest_ = 0;
  std::uint64_t pops_ = 0;
  std::uint64_t steps_ = 0;
  std::uint64_t turns_ = 0;
  std::vector<Move> moves_;
  std::vector<Node> due_;
  std::uint64_t next_bound_ = kHopeless;
};

}  // namespace

Explained best_first(StateSpace& space, Liveness& liveness, WordView trace, const SearchOptions& options,
                     const Pursuit& pursuit, const Budget& budget) {
  return BestFirst(space, liveness, trace, options, pursuit, budget).run();
}

}  // namespace misstep
