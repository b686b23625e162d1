#include "misstep/conform/follower.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "misstep/base/text.hpp"

namespace misstep {

NamedTransition named_transition(const Model& model, Id edge) {
  const Model::Edge& own = model.edges[edge];
  return {model.where(own), model.states[own.from], model.inputs[own.input], model.states[own.to]};
}

void Follower::reset() {
  pool_.reset();
  possible_ = {stepper_.start()};
  run_ = {};
  had_choice_ = false;
}

void Follower::add_moves(const Configuration& from, Input input, std::vector<Arrival>& arrivals) const {
  for (const Id edge : stepper_.enabled(from, input)) {
    arrivals.push_back({from, edge});
    stepper_.take(arrivals.back().at, edge);
  }
}

bool Follower::is_new(const Arrival& arrival, Names& seen) const {
  const Output output = arrival.edge == kNone ? kNone : stepper_.model().edges[arrival.edge].output;
  const Id known = seen.size();
  if (known > kMaxPossible) {
    throw NoVerdict(fmt::format("by its answers so far the system can be in over {}",
                                counted(kMaxPossible, "configuration")));
  }
  return seen.add(fmt::format("{} {}", output, stepper_.spell(arrival.at))) == known;
}

// Adds where `input` leads, at once or after silent edges, and says whether it leads anywhere.
bool Follower::add_arrivals(const Configuration& from, Input input, std::vector<Arrival>& arrivals) const {
  const std::size_t before = arrivals.size();
  Names seen;
  for (std::vector<Arrival> pending{{from}}; !pending.empty();) {
    const Arrival next = std::move(pending.back());
    pending.pop_back();
    if (!is_new(next, seen)) continue;
    add_moves(next.at, input, arrivals);
    add_moves(next.at, kNone, pending);
  }
  return arrivals.size() > before;
}

Output Follower::output_of(const Arrival& arrival) {
  if (stepper_.model().has_outputs()) return stepper_.model().edges[arrival.edge].output;
  return pool_.output_named(stepper_.accepts(arrival.at) ? "1" : "0");
}

Follower::Step Follower::give(Input input) {
  std::vector<Arrival> pending;
  for (const Configuration& from : possible_) {
    if (!add_arrivals(from, input, pending)) return Step::kOpen;
  }
  expected_edge_ = pending[0].edge;
  run_.inputs.push_back(input);
  const Output observed = run_.outputs.emplace_back(pool_.step(input));

  possible_.clear();
  allowed_.clear();
  std::reverse(pending.begin(), pending.end());
  Names seen;
  while (!pending.empty()) {
    Arrival next = std::move(pending.back());
    pending.pop_back();
    if (!is_new(next, seen)) continue;
    const Output output = output_of(next);
    if (std::find(allowed_.begin(), allowed_.end(), output) == allowed_.end()) allowed_.push_back(output);
    if (output == observed) {
      seen_edges_[next.edge] = true;
      possible_.push_back(std::move(next.at));
    } else {
      add_moves(next.at, kNone, pending);
    }
  }
  had_choice_ = had_choice_ || seen.size() > 1;
  return possible_.empty() ? Step::kForbidden : Step::kAllowed;
}

std::vector<std::string> Follower::places() const {
  std::vector<std::string> names;
  names.reserve(possible_.size());
  for (const Configuration& now : possible_) names.push_back(stepper_.spell(now));
  return names;
}

Failure Follower::failure() const {
  Failure failure{.inputs = run_.inputs, .expected = run_.outputs, .observed = run_.outputs};
  failure.expected.back() = allowed_[0];
  failure.allowed = allowed_;
  failure.by_choice = had_choice_;
  failure.last_step = named_transition(stepper_.model(), expected_edge_);
  return failure;
}

}  // namespace misstep
