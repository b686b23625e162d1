#include "misstep/spec/fair_cycles.hpp"

#include <algorithm>
#include <functional>

#include "misstep/model/components.hpp"

namespace misstep {
namespace {

constexpr std::uint64_t kAllPromises = ~std::uint64_t{0};

struct FairComponents {
  std::vector<Id> of;  // by state
  std::vector<bool> fair;
};

FairComponents fair_components(Id states, std::span<const FairArc> arcs) {
  std::vector<std::pair<Id, Id>> ends;
  ends.reserve(arcs.size());
  for (const FairArc& arc : arcs) ends.emplace_back(arc.from, arc.to);
  Components components = strong_components(states, ends);
  std::vector<std::uint64_t> always_put_off(components.count, kAllPromises);
  std::vector<bool> fair(components.count);
  for (const FairArc& arc : arcs) {
    const Id component = components.of[arc.from];
    if (component == components.of[arc.to]) fair[component] = (always_put_off[component] &= arc.put_off) == 0;
  }
  return {std::move(components.of), std::move(fair)};
}

using Path = std::vector<const FairArc*>;

/// A shortest path from one of `sources` whose last arc is `wanted`, along arcs that are `usable`. There is
/// one.
Path shortest_path(Id states, std::span<const FairArc> arcs, std::vector<State> sources,
                   const std::function<bool(const FairArc&)>& usable,
                   const std::function<bool(const FairArc&)>& wanted) {
  std::vector<const FairArc*> reached_by(states);
  std::vector<bool> seen(states);
  for (const State source : sources) seen[source] = true;
  for (std::size_t next = 0;; ++next) {
    const State from = sources[next];
    auto arc =
        std::partition_point(arcs.begin(), arcs.end(), [&](const FairArc& each) { return each.from < from; });
    for (; arc != arcs.end() && arc->from == from; ++arc) {
      if (!usable(*arc)) continue;
      if (wanted(*arc)) {
        Path path{&*arc};
        while (reached_by[path.back()->from] != nullptr) path.push_back(reached_by[path.back()->from]);
        return {path.rbegin(), path.rend()};
      }
      if (seen[arc->to]) continue;
      seen[arc->to] = true;
      reached_by[arc->to] = &*arc;
      sources.push_back(arc->to);
    }
  }
}

}  // namespace

std::vector<bool> reaches_fair_cycle(Id states, std::span<const FairArc> arcs) {
  auto [component, good] = fair_components(states, arcs);
  // No arc leads to a higher component, so the lowest are settled first.
  std::vector<std::pair<Id, Id>> links;
  links.reserve(arcs.size());
  for (const FairArc& arc : arcs) links.emplace_back(component[arc.from], component[arc.to]);
  std::sort(links.begin(), links.end());
  for (const auto& [from, to] : links) good[from] = good[from] || good[to];
  std::vector<bool> reaches(states);
  for (State state = 0; state < states; ++state) reaches[state] = good[component[state]];
  return reaches;
}

std::optional<Lasso> fair_lasso(Id states, Id starts, std::span<const FairArc> arcs) {
  const FairComponents components = fair_components(states, arcs);
  State entry = 0;
  while (entry < states && !components.fair[components.of[entry]]) ++entry;
  if (entry == states) return std::nullopt;

  Lasso lasso;
  if (entry >= starts) {
    std::vector<State> sources(starts);
    for (State start = 0; start < starts; ++start) sources[start] = start;
    const auto any = [](const FairArc&) { return true; };
    const auto enters = [&](const FairArc& arc) { return arc.to == entry; };
    for (const FairArc* arc : shortest_path(states, arcs, sources, any, enters))
      lasso.stem.push_back(arc->label);
  }

  const auto inside = [&](const FairArc& arc) { return components.of[arc.to] == components.of[entry]; };
  std::uint64_t owed = 0;
  for (const FairArc& arc : arcs) {
    if (components.of[arc.from] == components.of[entry] && inside(arc)) owed |= arc.put_off;
  }
  const auto helps = [&](const FairArc& arc) {
    return owed != 0 ? (owed & ~arc.put_off) != 0 : arc.to == entry;
  };
  for (State at = entry; lasso.loop.empty() || owed != 0 || at != entry;) {
    for (const FairArc* arc : shortest_path(states, arcs, {at}, inside, helps)) {
      lasso.loop.push_back(arc->label);
      owed &= arc->put_off;
      at = arc->to;
    }
  }
  return lasso;
}

}  // namespace misstep
