#include "misstep/model/word_table.hpp"

#include <algorithm>

#include "misstep/base/random.hpp"

namespace misstep {

std::pair<Id, bool> WordTable::add(WordView word) {
  if (std::size_t{size()} * 2 >= slots_.size()) grow();
  std::uint64_t bits = word.size();
  for (const Id letter : word) bits = (bits + letter) * 0x9e3779b97f4a7c15 + (bits >> 29);
  const auto hash = static_cast<std::uint32_t>(mix(bits));
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = hash & mask;
  for (; slots_[at].id != kNone; at = (at + 1) & mask) {
    if (slots_[at].hash != hash) continue;
    const WordView held = (*this)[slots_[at].id];
    if (std::equal(word.begin(), word.end(), held.begin(), held.end())) return {slots_[at].id, false};
  }
  slots_[at] = {hash, size()};
  letters_.insert(letters_.end(), word.begin(), word.end());
  starts_.push_back(letters_.size());
  return {slots_[at].id, true};
}

void WordTable::grow() {
  const std::vector<Slot> old =
      std::exchange(slots_, std::vector<Slot>(std::max<std::size_t>(16, slots_.size() * 2)));
  const std::size_t mask = slots_.size() - 1;
  for (const Slot& slot : old) {
    if (slot.id == kNone) continue;
    std::size_t at = slot.hash & mask;
    while (slots_[at].id != kNone) at = (at + 1) & mask;
    slots_[at] = slot;
  }
}

Word Trail::word(Id node) const {
  Word inputs;
  for (; links_[node].first != kNone; node = links_[node].first) inputs.push_back(links_[node].second);
  std::reverse(inputs.begin(), inputs.end());
  return inputs;
}

Word Trail::word(Id node, Input last) const {
  Word inputs = word(node);
  inputs.push_back(last);
  return inputs;
}

}  // namespace misstep
