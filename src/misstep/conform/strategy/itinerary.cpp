#include "misstep/conform/strategy/itinerary.hpp"

#include <algorithm>

namespace misstep {

Itinerary::Itinerary(const Stepper& planner, WordView edges, const Model& subject, bool probe,
                     std::uint64_t patience)
    : patience_(patience) {
  const Model& model = planner.model();
  Configuration now = planner.start();
  stops_.push_back({{planner.spell(now)}});
  for (const Id index : edges) {
    planner.take(now, index);
    if (const Model::Edge& edge = model.edges[index]; edge.input != kNone) {
      stops_.back().edge = index;
      stops_.back().input = subject.inputs.find(model.inputs[edge.input]);
      if (model.has_outputs() && !probe)
        stops_.back().output = subject.outputs.find(model.outputs[edge.output]);
      stops_.emplace_back();
    }
    stops_.back().places.push_back(planner.spell(now));
  }
}

bool Itinerary::starts_at(std::size_t step, const std::vector<std::string>& places) const {
  const std::vector<std::string>& planned = stops_[step].places;
  return std::find_first_of(places.begin(), places.end(), planned.begin(), planned.end()) != places.end();
}

std::optional<std::size_t> Itinerary::next_step(const std::vector<std::string>& places) const {
  std::optional<std::size_t> from;
  for (std::size_t step = 0; step + 1 < stops_.size(); ++step) {
    if (starts_at(step, places)) from = step;
    if (stops_[step].misses >= patience_) from.reset();
    if (from && !stops_[step].made) return from;
  }
  return std::nullopt;
}

bool Itinerary::follow(std::size_t step, Follower& follower) {
  for (; step + 1 < stops_.size() && stops_[step].misses < patience_; ++step) {
    Stop& stop = stops_[step];
    const Follower::Step answer = follower.give(stop.input);
    if (answer == Follower::Step::kForbidden) return false;
    const bool arrived = answer == Follower::Step::kAllowed && starts_at(step + 1, follower.places());
    stop.made = stop.made || (arrived && (stop.output == kNone || stop.output == follower.last_output()));
    if (!arrived || !stop.made) ++stop.misses;
    if (!arrived) break;
  }
  return true;
}

Id Itinerary::first_missed() const {
  return std::find_if(stops_.begin(), stops_.end(), [](const Stop& stop) { return !stop.made; })->edge;
}

}  // namespace misstep
