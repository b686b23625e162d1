#include "misstep/cover/skeleton.hpp"

#include <array>
#include <numeric>
#include <utility>

#include "misstep/base/random.hpp"

namespace misstep::cover {
namespace {

constexpr Id kEmptyStack = 0;
constexpr std::size_t kMovesPerPlace = 8;
constexpr std::size_t kValueHashes = std::size_t{1} << 24;

}  // namespace

Skeleton drawn_skeleton(const Model& model) {
  Skeleton skeleton{model.initial, std::vector<State>(model.states.size()), accepting_states(model)};
  std::iota(skeleton.states.begin(), skeleton.states.end(), State{0});
  skeleton.moves.reserve(model.edges.size());
  for (Id edge = 0; edge < model.edges.size(); ++edge) {
    skeleton.moves.push_back({model.edges[edge].from, model.edges[edge].to, edge});
  }
  return skeleton;
}

Explorer::Explorer(const Model& model)
    : stepper_(model), controls_(stepper_.variables()), seen_values_(kValueHashes) {
  stacks_.add(std::array{kNone, kNone});
  add(model.initial, stepper_.variables().initial, kEmptyStack);
}

Id Explorer::add(State state, const Values& values, Id stack) {
  const Id place = places_.add(std::array{controls_.add(state, values), stack});
  if (place < skeleton_.states.size()) return place;
  skeleton_.states.push_back(state);
  skeleton_.accepting.push_back(stepper_.accepting(state) &&
                                (stack == kEmptyStack || !stepper_.model().end_empty));
  expanded_.push_back(false);
  bool novel = false;
  std::uint64_t variable = mix(state + std::uint64_t{1});
  for (const Value value : values) {
    auto seen = seen_values_[mix(mix(++variable) + static_cast<std::uint64_t>(value)) % kValueHashes];
    novel = novel || !seen;
    seen = true;
  }
  if (novel) novel_.push_back(place);
  return place;
}

Id Explorer::next_place() {
  while (!novel_.empty() && expanded_[novel_.front()]) novel_.pop_front();
  if (!novel_.empty() && expanded_count_ % 2 == 1) return novel_.front();
  while (expanded_[oldest_]) ++oldest_;
  return oldest_;
}

void Explorer::expand(Id place) {
  expanded_[place] = true;
  ++expanded_count_;
  const Values before = values(place);
  const Id stack = places_[place][1];
  Values after;
  for (const Id index : stepper_.outgoing().of(skeleton_.states[place])) {
    const Model::Edge& edge = stepper_.model().edges[index];
    if ((edge.pop != kNone && stacks_[stack][1] != edge.pop) || !stepper_.step_values(index, before, after))
      continue;
    const Id popped = edge.pop == kNone ? stack : stacks_[stack][0];
    const Id pushed = edge.push == kNone ? popped : stacks_.add(std::array{popped, edge.push});
    skeleton_.moves.push_back({place, add(edge.to, after, pushed), index});
  }
}

void Explorer::grow(std::size_t places, const Budget& budget) {
  while (!whole() && skeleton_.states.size() <= places && skeleton_.moves.size() <= kMovesPerPlace * places &&
         controls_.bytes() < budget.memory() / 4 && !budget.spent()) {
    expand(next_place());
  }
}

Graph graph_of(const Model& model, const Skeleton& skeleton, Painting painting) {
  const auto places = static_cast<Id>(skeleton.states.size());
  const Id way_out =
      painting.places.empty() ? 0 : places;  // from a place's node to the one that it is left by
  Graph graph{.nodes = places + way_out + 2,
              .start = places + way_out,
              .end = places + way_out + 1,
              .palette = std::move(painting.palette)};
  graph.arcs.reserve(way_out + skeleton.moves.size() + places + 1);
  for (Id place = 0; place < way_out; ++place) {
    graph.arcs.push_back({.from = place, .to = place + way_out, .paint = painting.places[place]});
  }
  for (std::size_t index = 0; index < skeleton.moves.size(); ++index) {
    const auto [from, to, edge] = skeleton.moves[index];
    graph.arcs.push_back({from + way_out, to, edge, painting.moves.empty() ? kNone : painting.moves[index],
                          model.edges[edge].cost, model.edges[edge].input == kNone ? 0 : 1});
  }
  graph.arcs.push_back({.from = graph.start, .to = skeleton.initial});
  for (Id place = 0; place < places; ++place) {
    if (skeleton.accepting[place]) graph.arcs.push_back({.from = place + way_out, .to = graph.end});
  }
  return graph;
}

}  // namespace misstep::cover
