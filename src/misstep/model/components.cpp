#include "misstep/model/components.hpp"

#include <algorithm>
#include <numeric>

namespace misstep {

Components strong_components(Id vertices, std::span<const std::pair<Id, Id>> arcs) {
  std::vector<Id> first(vertices + 1), heads(arcs.size());
  for (const auto& arc : arcs) ++first[arc.first + 1];
  std::partial_sum(first.begin(), first.end(), first.begin());
  std::vector<Id> next = first;
  for (const auto& [from, to] : arcs) heads[next[from]++] = to;
  next = first;

  Components components{0, std::vector<Id>(vertices, kNone)};
  std::vector<Id> index(vertices, kNone), low(vertices), open, path;
  Id visited = 0;
  const auto enter = [&](Id vertex) {
    index[vertex] = low[vertex] = visited++;
    open.push_back(vertex);
    path.push_back(vertex);
  };
  for (Id root = 0; root < vertices; ++root) {
    if (index[root] == kNone) enter(root);
    while (!path.empty()) {
      const Id vertex = path.back();
      if (next[vertex] < first[vertex + 1]) {
        const Id head = heads[next[vertex]++];
        if (index[head] == kNone) {
          enter(head);
        } else if (components.of[head] == kNone) {
          low[vertex] = std::min(low[vertex], index[head]);
        }
        continue;
      }
      path.pop_back();
      if (!path.empty()) low[path.back()] = std::min(low[path.back()], low[vertex]);
      if (low[vertex] != index[vertex]) continue;
      for (; components.of[vertex] == kNone; open.pop_back()) components.of[open.back()] = components.count;
      ++components.count;
    }
  }
  return components;
}

}  // namespace misstep
