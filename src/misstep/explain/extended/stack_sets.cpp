#include "misstep/explain/extended/stack_sets.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "misstep/base/random.hpp"

namespace misstep {
namespace {

constexpr std::size_t kSmallestCache = std::size_t{1} << 8;
constexpr std::size_t kLargestCache = std::size_t{1} << 22;

}  // namespace

StackSets::StackSets() : unions_(kSmallestCache) {
  for (const Id mark : {kNoStack, kEmptyStack, kEveryStack}) nodes_.add(std::array{mark});
}

StackSets::Set StackSets::pushed(WordView branches) {
  work_ += 1 + branches.size() / 16;
  letters_.assign(1, 0);
  letters_.insert(letters_.end(), branches.begin(), branches.end());
  return nodes_.add(letters_);
}

StackSets::Set StackSets::pushed(Id symbol, Set below) { return pushed(std::array{symbol, below}); }

StackSets::Set StackSets::popped(Set set, Id symbol) const {
  if (set == kEveryStack) return set;
  const WordView branches = nodes_[set].subspan(1);
  std::size_t low = 0;
  for (std::size_t high = branches.size() / 2; low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (branches[2 * middle] < symbol) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return 2 * low < branches.size() && branches[2 * low] == symbol ? branches[2 * low + 1] : kNoStack;
}

Word StackSets::some_stack(Set set) const {
  Word stack;
  for (; !has_empty_stack(set); set = nodes_[set][2]) stack.push_back(nodes_[set][1]);
  std::reverse(stack.begin(), stack.end());
  return stack;
}

StackSets::Union& StackSets::slot(Set a, Set b) {
  return unions_[mix(std::uint64_t{a} << 32 | b) & (unions_.size() - 1)];
}

StackSets::Set StackSets::known_union(Set a, Set b) {
  if (a > b) std::swap(a, b);
  if (a == b || a == kNoStack) return b;
  if (a == kEveryStack || b == kEveryStack) return kEveryStack;
  ++work_;
  const Union& known = slot(a, b);
  return known.a == a && known.b == b ? known.both : kNone;
}

void StackSets::begin_merge(Set a, Set b) {
  merges_.push_back({std::min(a, b), std::max(a, b), letters_.size()});
  letters_.push_back(nodes_[a][0] | nodes_[b][0]);
}

// Returns false if it had to begin another merge, whose result is to follow in `letters_`.
bool StackSets::merge_branches() {
  Merge& merge = merges_.back();
  const WordView a = nodes_[merge.a];
  const WordView b = nodes_[merge.b];
  const auto next_if = [](WordView node, std::size_t& at, Id symbol) {
    return at < node.size() && node[at] == symbol ? node[(at += 2) - 1] : kNoStack;
  };
  while (merge.in_a < a.size() || merge.in_b < b.size()) {
    const Id symbol = std::min(merge.in_a < a.size() ? a[merge.in_a] : kNone,
                               merge.in_b < b.size() ? b[merge.in_b] : kNone);
    const Set below_a = next_if(a, merge.in_a, symbol);
    const Set below_b = next_if(b, merge.in_b, symbol);
    letters_.push_back(symbol);
    const Set below = known_union(below_a, below_b);
    if (below == kNone) {
      begin_merge(below_a, below_b);
      return false;
    }
    letters_.push_back(below);
  }
  return true;
}

StackSets::Set StackSets::end_merge() {
  const Merge merge = merges_.back();
  merges_.pop_back();
  work_ += 2 + (letters_.size() - merge.start) / 16;
  const Set both = nodes_.add(WordView(letters_).subspan(merge.start));
  letters_.resize(merge.start);
  if (unions_.size() < std::min(kLargestCache, std::size_t{4} * nodes_.size())) {
    for (const Union& known : std::exchange(unions_, std::vector<Union>(2 * unions_.size()))) {
      slot(known.a, known.b) = known;
    }
  }
  slot(merge.a, merge.b) = {merge.a, merge.b, both};
  return both;
}

StackSets::Set StackSets::united(Set a, Set b) {
  if (const Set known = known_union(a, b); known != kNone) return known;
  letters_.clear();
  begin_merge(a, b);
  while (!merges_.empty()) {
    if (merge_branches()) letters_.push_back(end_merge());
  }
  return letters_.back();
}

}  // namespace misstep
