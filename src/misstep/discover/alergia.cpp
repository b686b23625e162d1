#include "misstep/discover/alergia.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>

#include "misstep/discover/code_length.hpp"

namespace misstep::discovery {
namespace {

class FutureComparison {
 public:
  struct Result {
    /// The nats saved by keeping the two nodes apart, and those below them that are worth it.
    double saving = 0;
    /// The nats saved by joining all the pairs that were compared.
    double evidence = 0;
  };

  FutureComparison(const PrefixTree& tree, Id symbols) : tree_(tree), code_(event_code(symbols)) {}

  /// Of `red` and the node that `arc` leads to.
  Result operator()(Id red, Id arc) {
    least_count_ = std::max<Id>(kLeastCount, tree_[arc].count / kMostBranches);
    return compare(red, tree_[arc].to, 0);
  }

 private:
  // Below the top levels, only branches with enough cases to tell anything are followed.
  static constexpr int kFullDepth = 3;
  static constexpr int kMostDepth = 32;
  static constexpr Id kLeastCount = 4;
  static constexpr Id kMostBranches = 64;
  /// A difference on top that ends the comparison.
  static constexpr double kPlainDifference = 50;

  Result compare(Id red, Id blue, int depth) {
    std::uint64_t red_total = 0;
    std::uint64_t blue_total = 0;
    double apart = 0;
    double arrows = 0;  // that a second state would repeat, at about a nat each
    for (Id arc = tree_.first(red); arc != kNone; arc = tree_[arc].next) red_total += tree_[arc].count;
    for (Id arc = tree_.first(blue); arc != kNone; arc = tree_[arc].next) {
      const Id same = tree_.find(red, tree_[arc].symbol);
      const std::uint64_t theirs = same == kNone ? 0 : tree_[same].count;
      apart += code_.of_count(theirs + tree_[arc].count) - code_.of_count(theirs) -
               code_.of_count(tree_[arc].count);
      blue_total += tree_[arc].count;
      arrows += same == kNone ? 0 : 1;
    }
    apart += code_.of_total(red_total + blue_total) - code_.of_total(red_total) - code_.of_total(blue_total);
    Result result{apart - arrows, -apart};
    if (depth == kMostDepth || (depth == 0 && apart > kPlainDifference)) return result;
    for (Id arc = tree_.first(blue); arc != kNone; arc = tree_[arc].next) {
      if (depth >= kFullDepth && tree_[arc].count < least_count_) continue;
      const Id same = tree_.find(red, tree_[arc].symbol);
      if (same == kNone) continue;
      const Result below = compare(tree_[same].to, tree_[arc].to, depth + 1);
      result.saving += std::max(0.0, below.saving);
      result.evidence += below.evidence;
    }
    return result;
  }

  const PrefixTree& tree_;
  DirichletCode code_;
  Id least_count_ = 0;
};

}  // namespace

PrefixTree tree_of_cases(const Sample& sample) {
  PrefixTree tree;
  for (const Sample::Trace& trace : sample.traces) {
    Id node = 0;
    for (const Id event : trace.events) node = tree.add(node, event, trace.count);
    tree.add(node, sample.alphabet, trace.count);
  }
  return tree;
}

Mealy alergia(PrefixTree tree, Id symbols, const Budget& budget) {
  constexpr double kLeastSaving = 3;  // odds of 20 to 1
  FutureComparison compare(tree, symbols);
  const auto merge = [&](Id arc, std::span<const Id> reds) {
    Id best = kNone;
    double most = -std::numeric_limits<double>::infinity();
    for (const Id red : reds) {
      const auto [saving, evidence] = compare(red, arc);
      if ((saving > kLeastSaving && reds.size() < kMostStates) || evidence <= most) continue;
      best = red;
      most = evidence;
    }
    return best != kNone && tree.merge(arc, best, [](const auto&, const auto&) { return true; });
  };
  return *merge_red_blue(tree, symbols, symbols - 1, kMostStates, merge, budget);
}

Mealy directly_follows(Id symbols) {
  Mealy graph(symbols, symbols);
  for (State state = 0; state < symbols; ++state) {
    for (Id event = 0; event + 1 < symbols; ++event) graph.set(state, event, {kNone, event + 1});
    graph.set(state, symbols - 1, {kNone, state});
  }
  return graph;
}

}  // namespace misstep::discovery
