#include "misstep/suite/suffix_tries.hpp"

#include <algorithm>
#include <functional>

namespace misstep {

std::vector<SuffixTries::Root> SuffixTries::add(const Identifiers& sets) {
  std::vector<Root> roots;
  for (std::vector<Word> words : sets) {
    Root& root = roots.emplace_back(Root{static_cast<Id>(nodes_.size()), static_cast<double>(words.size())});
    nodes_.emplace_back();
    std::sort(words.begin(), words.end(), std::greater<>());  // so that a new child is the least so far
    for (const Word& word : words) {
      root.inputs += static_cast<double>(word.size());
      Id node = root.node;
      for (const Input input : word) {
        if (child(node, input) == kNone) {
          nodes_.push_back({input, kNone, nodes_[node].child});
          nodes_[node].child = static_cast<Id>(nodes_.size() - 1);
        }
        node = nodes_[node].child;
      }
    }
  }
  return roots;
}

}  // namespace misstep
