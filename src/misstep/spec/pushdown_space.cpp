#include "misstep/spec/pushdown_space.hpp"

#include <algorithm>
#include <array>

namespace misstep {
namespace {

constexpr std::uint64_t kEffortPerEdge = 600;
constexpr std::uint64_t kEffortPerVariable = 15;

bool by_event(const PushdownSpace::Move& a, const PushdownSpace::Move& b) { return a.event < b.event; }

}  // namespace

std::span<const PushdownSpace::Move> PushdownSpace::moves(Id control) {
  if (control >= built_.size()) {
    built_.resize(control + 1);
    moves_.resize(control + 1);
  }
  std::vector<Move>& found = moves_[control];
  if (!built_[control]) {
    found = build_moves(control);
    std::stable_sort(found.begin(), found.end(), by_event);
    built_[control] = true;
    bytes_ += 2 * sizeof(std::vector<Move>) + found.capacity() * sizeof(Move);
  }
  return found;
}

std::span<const PushdownSpace::Move> PushdownSpace::moves(Id control, Id event) {
  const std::span<const Move> all = moves(control);
  const auto [first, last] = std::equal_range(all.begin(), all.end(), Move{event}, by_event);
  return {first, last};
}

ModelPushdown::ModelPushdown(const Stepper& stepper, const EdgeEvents& events, bool with_variables)
    : PushdownSpace(stepper.model().end_empty),
      stepper_(stepper),
      events_(events),
      with_variables_(with_variables),
      controls_(with_variables ? stepper.variables() : Variables()) {
  for (State state = 0; !with_variables && state < stepper.model().states.size(); ++state)
    controls_.add(state, {});
  start_ = controls_.add(stepper.model().initial, stepper.variables().initial);
}

bool ModelPushdown::accepting(Id control) {
  const State state = controls_.state(control);
  return state < stepper_.model().states.size() && stepper_.accepting(state);
}

std::vector<PushdownSpace::Move> ModelPushdown::build_moves(Id control) {
  const Model& model = stepper_.model();
  const State state = controls_.state(control);
  const Values values = controls_.values(control);
  if (state >= model.states.size()) {
    const Model::Edge& edge = model.edges[state - model.states.size()];
    return {{.to = controls_.add(edge.to, values), .push = edge.push}};
  }
  std::vector<Move> found;
  Values after;
  for (const Id index : stepper_.outgoing().of(state)) {
    effort_ += kEffortPerEdge + kEffortPerVariable * values.size();
    if (with_variables_ && !stepper_.step_values(index, values, after)) continue;
    const Model::Edge& edge = model.edges[index];
    const bool both = edge.pop != kNone && edge.push != kNone;
    found.push_back({events_.of_edge[index],
                     controls_.add(both ? model.states.size() + index : edge.to, after), edge.pop,
                     both ? kNone : edge.push, model.has_outputs() ? edge.input : kNone});
  }
  return found;
}

Id AvoidingPushdown::Place::after(Id letter) const {
  const auto found =
      std::find_if(next.begin(), next.end(), [&](const auto& each) { return each.first == letter; });
  return found == next.end() ? kNone : found->second;
}

AvoidingPushdown::AvoidingPushdown(PushdownSpace& whole, std::span<const Word> words, bool by_input)
    : PushdownSpace(whole.end_empty()), whole_(whole), by_input_(by_input) {
  for (const Word& word : words) {
    Id place = kTreeRoot;
    for (const Id letter : word) {
      if (tree_[place].after(letter) == kNone) {
        tree_[place].next.emplace_back(letter, static_cast<Id>(tree_.size()));
        tree_.emplace_back();
      }
      place = tree_[place].after(letter);
    }
    tree_[place].is_end = true;
  }
}

Id AvoidingPushdown::control_of(Id inner, Id place) { return controls_.add(std::array{inner, place}); }

Id AvoidingPushdown::ended(Id control) {
  const Id place = controls_[control][1];
  return place != kNone && tree_[place].is_end ? kNone : control_of(controls_[control][0], kNone);
}

std::vector<PushdownSpace::Move> AvoidingPushdown::build_moves(Id control) {
  const Id place = controls_[control][1];
  const std::span<const Move> inner = whole_.moves(controls_[control][0]);
  std::vector<Move> found(inner.begin(), inner.end());
  for (Move& move : found) {
    const bool stays = place == kNone || move.event == kNone;
    move.to = control_of(move.to, stays ? place : tree_[place].after(by_input_ ? move.input : move.event));
  }
  return found;
}

}  // namespace misstep
