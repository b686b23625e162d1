#include "misstep/base/word_table.hpp"

#include <algorithm>

#include "misstep/base/random.hpp"

namespace misstep {

std::uint64_t hash_word(std::span<const Id> word) {
  std::uint64_t hash = word.size();
  std::size_t at = 0;
  for (; at + 1 < word.size(); at += 2) {
    hash = (hash ^ (hash >> 29) ^ word[at] ^ (std::uint64_t{word[at + 1]} << 32)) * 0x9e3779b97f4a7c15;
  }
  return mix(at < word.size() ? mix(hash) + word[at] : hash);
}

Id WordTable::add(std::span<const Id> word) {
  if (2 * hashes_.size() >= slots_.size()) grow();
  const auto hash = static_cast<std::uint32_t>(hash_word(word));
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = hash & mask;
  for (; slots_[slot] != kNone; slot = (slot + 1) & mask) {
    const Id id = slots_[slot];
    if (hashes_[id] == hash && std::ranges::equal((*this)[id], word)) return id;
  }
  slots_[slot] = size();
  hashes_.push_back(hash);
  items_.insert(items_.end(), word.begin(), word.end());
  first_.push_back(items_.size());
  return slots_[slot];
}

void WordTable::grow() {
  slots_.assign(std::max<std::size_t>(16, 2 * slots_.size()), kNone);
  const std::size_t mask = slots_.size() - 1;
  for (Id id = 0; id < size(); ++id) {
    std::size_t slot = hashes_[id] & mask;
    while (slots_[slot] != kNone) slot = (slot + 1) & mask;
    slots_[slot] = id;
  }
}

}  // namespace misstep
