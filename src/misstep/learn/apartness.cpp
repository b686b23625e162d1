#include "misstep/learn/apartness.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace misstep {
namespace {

/// How many look-ups a search makes before it settles for the best word so far.
constexpr std::size_t kEnoughWork = 20'000;

}  // namespace

bool Apartness::apart(Node a, Node b) {
  pairs_.clear();
  pairs_.emplace_back(a, b);
  bool differ = false;
  for (std::size_t next = 0; next < pairs_.size() && !differ; ++next) {
    const Node other = pairs_[next].second;
    tree_.for_each_child(pairs_[next].first, [&](Node child) {
      const Node twin = differ ? kNone : tree_.child(other, tree_.input(child));
      if (twin == kNone) return;
      differ = tree_.output(twin) != tree_.output(child);
      if (!tree_.is_leaf(child) && !tree_.is_leaf(twin)) pairs_.emplace_back(child, twin);
    });
  }
  return differ;
}

Apartness::Branch Apartness::step(const Branch& branch, Node child) {
  Branch next{child, branch.length + 1, branch.ruled_out, static_cast<Id>(cursors_.size()), 0};
  for (Id at = branch.first; at < branch.first + branch.count; ++at) {
    const Node twin = tree_.child(cursors_[at], tree_.input(child));
    if (twin == kNone) continue;
    if (tree_.output(twin) != tree_.output(child)) {
      ++next.ruled_out;
    } else if (!tree_.is_leaf(twin)) {
      cursors_.push_back(twin);
      ++next.count;
    }
  }
  return next;
}

Run Apartness::separate(Node chosen, std::span<const Node> rivals, double run_cost) {
  const auto cost = [&](Id length, Id ruled_out) {
    return length + run_cost * std::bit_width(rivals.size() - ruled_out);
  };
  cursors_.assign(rivals.begin(), rivals.end());
  branches_.assign(1, {chosen, 0, 0, 0, static_cast<Id>(rivals.size())});
  Node best = chosen;
  double least = std::numeric_limits<double>::infinity();
  std::size_t work = 0;
  for (std::size_t at = 0; at < branches_.size() && (best == chosen || work < kEnoughWork); ++at) {
    const Branch branch = branches_[at];
    if (cost(branch.length + 1, branch.ruled_out + branch.count) >= least) continue;
    tree_.for_each_child(branch.node, [&](Node child) {
      const Branch next = step(branch, child);
      work += branch.count;
      if (next.ruled_out > branch.ruled_out && cost(next.length, next.ruled_out) < least) {
        least = cost(next.length, next.ruled_out);
        best = child;
      }
      if (next.count > 0) branches_.push_back(next);
    });
  }
  return run_between(tree_, chosen, best);
}

Run run_between(const RunTree& tree, RunTree::Node top, RunTree::Node node) {
  Run run;
  for (; node != top; node = tree.parent(node)) {
    run.inputs.push_back(tree.input(node));
    run.outputs.push_back(tree.output(node));
  }
  std::reverse(run.inputs.begin(), run.inputs.end());
  std::reverse(run.outputs.begin(), run.outputs.end());
  return run;
}

}  // namespace misstep
