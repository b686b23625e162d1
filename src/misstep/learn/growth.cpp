#include "misstep/learn/growth.hpp"

#include <algorithm>
#include <unordered_set>

#include "misstep/learn/apartness.hpp"

namespace misstep {
namespace {

using Node = RunTree::Node;

constexpr std::size_t kLongestLoop = 6;
constexpr std::size_t kFewestRepeats = 4;
constexpr std::size_t kRepliesShown = 4;

struct Repetition {
  Word prefix;
  Word loop;
  std::size_t times = 0;
};

/// The piece of `word` that follows itself most often.
Repetition most_repeated(WordView word) {
  Repetition best;
  for (std::size_t period = 1; period <= std::min(kLongestLoop, word.size()); ++period) {
    for (std::size_t start = 0; start + period <= word.size();) {
      const std::size_t more = agreement(word.subspan(start), word.subspan(start + period));
      if (1 + more / period > best.times) {
        const auto first = word.begin() + start;
        best = {{word.begin(), first}, {first, first + period}, 1 + more / period};
      }
      start += more + 1;
    }
  }
  return best;
}

Word repeated(WordView loop, std::size_t times) {
  Word word;
  for (std::size_t time = 0; time < times; ++time) word.insert(word.end(), loop.begin(), loop.end());
  return word;
}

Word outputs_after(Oracle& oracle, Node from, WordView word) {
  return run_between(oracle.tree(), from, oracle.ask(from, word)).outputs;
}

/// Sets `replies` and `states` by the place in the loop that has the most different outputs.
void count_replies(Oracle& oracle, Growth& growth, std::size_t times) {
  const std::size_t period = growth.loop.size();
  const Word outputs = outputs_after(oracle, oracle.tree().find(growth.prefix), repeated(growth.loop, times));
  growth.states = 0;
  for (std::size_t place = 0; place < period; ++place) {
    std::unordered_set<Output> different;
    Word first;
    for (std::size_t at = place; at < outputs.size(); at += period) {
      if (different.insert(outputs[at]).second && first.size() < kRepliesShown) first.push_back(outputs[at]);
    }
    if (different.size() <= growth.states) continue;
    growth.states = different.size();
    growth.replies = first;
  }
}

/// Sets `replies` and `states` by the longest stretch of `undo` with the same outputs that comes to an end.
void count_nesting(Oracle& oracle, Growth& growth, std::size_t times) {
  const std::size_t period = growth.undo.size();
  const Node deep = oracle.ask(oracle.tree().find(growth.prefix), repeated(growth.loop, times));
  const Word outputs = outputs_after(oracle, deep, repeated(growth.undo, 2 * times));
  growth.states = 0;
  for (std::size_t start = 0; start + period < outputs.size();) {
    const std::size_t same =
        agreement(WordView(outputs).subspan(start), WordView(outputs).subspan(start + period));
    start += same + 1;
    if (start + period > outputs.size() || same / period <= growth.states) continue;
    growth.states = same / period;
    growth.replies = {outputs[start - 1], outputs[start - 1 + period]};
  }
}

bool keeps_counting(Oracle& oracle, Growth& growth) {
  const auto count = growth.kind == Growth::Kind::kReplies ? count_replies : count_nesting;
  for (std::size_t times = 2 * kEndlessCount / 64; times <= 2 * kEndlessCount; times *= 8) {
    count(oracle, growth, times);
    if (growth.states < times / 2) return false;
  }
  return true;
}

}  // namespace

std::optional<Growth> find_growth(Oracle& oracle, const Hypothesis& hypothesis) {
  const RunTree& tree = oracle.tree();
  Repetition chain;
  for (const Node node : hypothesis.access) {
    Repetition other = most_repeated(tree.run_to(node).inputs);
    if (other.times > chain.times) chain = std::move(other);
  }
  if (chain.times < kFewestRepeats) return std::nullopt;

  const Node before = tree.find(repeated(chain.loop, chain.times - 1), tree.find(chain.prefix));
  const Node last = tree.find(chain.loop, before);
  const Word witness = Apartness(tree).separate(last, {&before, 1}, 1).inputs;
  Word shown = chain.loop;
  shown.insert(shown.end(), witness.begin(), witness.end());
  for (Growth growth :
       {Growth{Growth::Kind::kReplies, chain.prefix, chain.loop},
        Growth{Growth::Kind::kReplies, chain.prefix, shown},
        Growth{Growth::Kind::kNesting, chain.prefix, chain.loop, most_repeated(witness).loop}}) {
    if (keeps_counting(oracle, growth)) return growth;
  }
  if (chain.times < kEndlessCount) return std::nullopt;
  return Growth{.prefix = chain.prefix, .loop = chain.loop, .states = chain.times};
}

}  // namespace misstep
