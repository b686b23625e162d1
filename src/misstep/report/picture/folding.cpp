#include "misstep/report/picture/folding.hpp"

#include <algorithm>
#include <utility>

namespace misstep {
namespace {

/// Fewer states than this make no pattern.
constexpr Id kFewestAlike = 3;
/// Among fewer, a state that most others lead to is simply a part of the machine.
constexpr Id kFewestForAHub = 8;

/// For each first of `pairs`, which is below `size`, how many distinct seconds it has.
Word distinct_counts(std::vector<std::pair<Id, Id>> pairs, std::size_t size) {
  std::ranges::sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  Word counts(size);
  for (const auto& [first, second] : pairs) ++counts[first];
  return counts;
}

bool is_plain_loop(const Outline::Arrow& arrow) {
  return arrow.target() == arrow.from && arrow.to.size() == 1 && arrow.guard == 0 && arrow.effect == 0;
}

}  // namespace

std::vector<Fold> folds_of(const Outline& outline) {
  std::vector<Fold> folds(outline.arrows.size());
  if (outline.own_arrows <= kFewArrows) return folds;
  std::vector<std::pair<Id, Id>> loops;    // output and state
  std::vector<std::pair<Id, Id>> entries;  // target and source
  std::vector<bool> left(outline.nodes.size());
  for (const Outline::Arrow& arrow : outline.arrows) {
    if (is_plain_loop(arrow)) loops.emplace_back(arrow.output, arrow.from);
    if (arrow.target() == arrow.from) continue;
    entries.emplace_back(arrow.target(), arrow.from);
    left[arrow.from] = true;
  }
  const Word looping = distinct_counts(std::move(loops), outline.texts.size());
  const Word sources = distinct_counts(std::move(entries), outline.nodes.size());
  const auto states = static_cast<Id>(std::ranges::count_if(outline.nodes, &Outline::Node::is_state));
  const auto is_error = [&](Id number) {
    const Outline::Node& node = outline.nodes[number];
    if (!node.is_state() || node.nests || number == outline.start) return false;
    if (!left[number] && node.parent == kNone && !node.accepting) return sources[number] >= kFewestAlike;
    return sources[number] >= std::max(kFewestForAHub, states / 2);
  };
  for (Id number = 0; number < outline.own_arrows; ++number) {
    const Outline::Arrow& arrow = outline.arrows[number];
    if (arrow.target() != arrow.from) {
      if (outline.nodes[arrow.from].is_state() && is_error(arrow.target())) folds[number] = Fold::kToError;
    } else if (is_plain_loop(arrow) &&
               (arrow.output == 0 || outline.texts[arrow.output] == kNoOutput || is_error(arrow.from) ||
                looping[arrow.output] >= std::max(kFewestAlike, states / 4))) {
      folds[number] = Fold::kIdleLoop;
    }
  }
  return folds;
}

}  // namespace misstep
