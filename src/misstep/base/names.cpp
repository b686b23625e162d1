#include "misstep/base/names.hpp"

#include <algorithm>

namespace misstep {

std::size_t Names::slot_of(std::string_view name) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = std::hash<std::string_view>{}(name)&mask;
  while (slots_[slot] != kNone && names_[slots_[slot]] != name) slot = (slot + 1) & mask;
  return slot;
}

Id Names::add(std::string_view name) {
  if (2 * names_.size() >= slots_.size()) {
    slots_.assign(std::max<std::size_t>(16, 2 * slots_.size()), kNone);
    for (Id id = 0; id < size(); ++id) slots_[slot_of(names_[id])] = id;
  }
  Id& id = slots_[slot_of(name)];
  if (id == kNone) {
    id = size();
    names_.emplace_back(name);
  }
  return id;
}

Id Names::find(std::string_view name) const { return slots_.empty() ? kNone : slots_[slot_of(name)]; }

std::vector<std::string> Names::spell(std::span<const Id> ids) const {
  std::vector<std::string> spelled;
  spelled.reserve(ids.size());
  for (const Id id : ids) spelled.push_back(names_[id]);
  return spelled;
}

}  // namespace misstep
