#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace misstep {

/// Asks the system to back this memory with huge pages, where it has them. Filling it then takes far fewer
/// page faults.
void advise_huge_pages(void* memory, std::size_t bytes);

/// Makes room for `count` items in a list that may take many megabytes. The room at least doubles if it
/// grows.
template <class Item>
void reserve_large(std::vector<Item>& items, std::size_t count) {
  if (count <= items.capacity()) return;
  std::vector<Item> larger;
  larger.reserve(std::max(count, 2 * items.capacity()));
  advise_huge_pages(larger.data(), larger.capacity() * sizeof(Item));
  larger.assign(items.begin(), items.end());
  items.swap(larger);
}

}  // namespace misstep
