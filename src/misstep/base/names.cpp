#include "misstep/base/names.hpp"

#include <algorithm>

namespace misstep {
namespace {

// A slot's low bits, those of `mask`, hold a number. The others are from the name's hash, so that a search
// seldom has to fetch another name to pass it.
Id slot_tag(std::size_t hash, std::size_t mask) { return static_cast<Id>(hash & ~mask); }

std::size_t hash_of_name(std::string_view name) { return std::hash<std::string_view>{}(name); }

}  // namespace

std::size_t Names::slot_of(std::string_view name) const {
  const std::size_t mask = slots_.size() - 1;
  const std::size_t hash = hash_of_name(name);
  const auto holds_name = [&](Id entry) {
    return slot_tag(entry, mask) == slot_tag(hash, mask) && names_[entry & mask] == name;
  };
  std::size_t slot = hash & mask;
  while (slots_[slot] != kNone && !holds_name(slots_[slot])) slot = (slot + 1) & mask;
  return slot;
}

Id Names::add(std::string_view name) {
  if (2 * names_.size() >= slots_.size()) {
    slots_.assign(std::max<std::size_t>(16, 2 * slots_.size()), kNone);
    for (Id id = 0; id < size(); ++id)
      slots_[slot_of(names_[id])] = id | slot_tag(hash_of_name(names_[id]), slots_.size() - 1);
  }
  const std::size_t mask = slots_.size() - 1;
  Id& entry = slots_[slot_of(name)];
  if (entry == kNone) {
    entry = size() | slot_tag(hash_of_name(name), mask);
    names_.emplace_back(name);
  }
  return static_cast<Id>(entry & mask);
}

Id Names::find(std::string_view name) const {
  const Id entry = slots_.empty() ? kNone : slots_[slot_of(name)];
  return entry == kNone ? kNone : static_cast<Id>(entry & (slots_.size() - 1));
}

std::vector<std::string> Names::spell(std::span<const Id> ids) const {
  std::vector<std::string> spelled;
  spelled.reserve(ids.size());
  for (const Id id : ids) spelled.push_back(names_[id]);
  return spelled;
}

}  // namespace misstep
