#include "misstep/explain/edit_search.hpp"

#include <algorithm>

namespace misstep {

Cost price_of(const Edit& edit, WordView trace, const EditRules& rules) {
  const Id other = edit.op == EditOp::kSubstitute ? trace[edit.at] : edit.event;
  return std::max(rules.price(edit.op, edit.event), rules.price(edit.op, other)).value_or(0);
}

Word corrected(WordView trace, std::span<const Edit> edits) {
  Word word;
  std::size_t copied = 0;
  for (const Edit& edit : edits) {
    word.insert(word.end(), trace.begin() + copied, trace.begin() + edit.at);
    if (edit.op != EditOp::kDelete) word.push_back(edit.event);
    copied = edit.op == EditOp::kInsert ? edit.at : edit.at + 1;
  }
  word.insert(word.end(), trace.begin() + copied, trace.end());
  return word;
}

}  // namespace misstep
