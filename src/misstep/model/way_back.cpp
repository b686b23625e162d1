#include "misstep/model/way_back.hpp"

#include <fmt/core.h>

#include <vector>

#include "misstep/base/text.hpp"
#include "misstep/model/arcs_into.hpp"

namespace misstep {
namespace {

using End = State Model::Edge::*;

/// By state, whether one of `starts` leads there when edges are taken from their `tail` to their `head`.
std::vector<bool> reached(const Model& model, std::span<const State> starts, End tail, End head) {
  const ArcsInto<State> next(model.states.size(), [&](const auto& add) {
    for (const Model::Edge& edge : model.edges) add(edge.*tail, edge.*head);
  });
  std::vector<bool> seen(model.states.size());
  for (std::vector<State> open(starts.begin(), starts.end()); !open.empty();) {
    const State state = open.back();
    open.pop_back();
    if (seen[state]) continue;
    seen[state] = true;
    open.insert(open.end(), next.of(state).begin(), next.of(state).end());
  }
  return seen;
}

}  // namespace

void require_way_back(const Model& model, std::span<const State> homes) {
  const std::vector<bool> reachable =
      reached(model, {&model.initial, 1}, &Model::Edge::from, &Model::Edge::to);
  const std::vector<bool> returns = reached(model, homes, &Model::Edge::to, &Model::Edge::from);
  Word trapped;
  for (State state = 0; state < model.states.size(); ++state) {
    if (reachable[state] && !returns[state]) trapped.push_back(state);
  }
  if (trapped.empty()) return;
  throw InputError(
      model.where(trapped.front()),
      fmt::format("without a reset the model must be strongly connected, but there is no way back to "
                  "the initial state {} from {}: {}",
                  excerpt(model.states[model.initial]), counted(trapped.size(), "state"),
                  list_some(model.states.spell(trapped), 100)));
}

}  // namespace misstep
