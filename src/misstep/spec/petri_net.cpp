#include "misstep/spec/petri_net.hpp"

#include <algorithm>

#include "misstep/base/error.hpp"

namespace misstep {
namespace {

using Arc = PetriNet::Arc;
using Marking = PetriNet::Marking;
constexpr Id kMaxTokens = Id{1} << 31;
constexpr std::size_t kMostKeptMoves = 1 << 20;

/// The places that one token could run through, if it passes `seed`. Any set would give a sound view, so a
/// greedy choice at forks and joins is enough. It favours places that no earlier thread has `covered`.
std::vector<Id> thread_through(const PetriNet& net, const std::vector<std::vector<Id>>& touching, Id seed,
                               std::vector<bool>& covered) {
  std::vector<bool> inside(net.initial.size());
  std::vector<Id> places;
  std::vector<Id> waiting;
  const auto add = [&](Id place) {
    inside[place] = true;
    covered[place] = true;
    places.push_back(place);
    waiting.insert(waiting.end(), touching[place].begin(), touching[place].end());
  };
  const auto pass_through = [&](const std::vector<Arc>& arcs) {
    if (arcs.empty() || std::ranges::any_of(arcs, [&](Arc arc) { return inside[arc.place]; })) return;
    const auto fresh = std::ranges::find_if(arcs, [&](Arc arc) { return !covered[arc.place]; });
    add(fresh == arcs.end() ? arcs[0].place : fresh->place);
  };
  add(seed);
  while (!waiting.empty()) {
    const PetriNet::Transition& transition = net.transitions[waiting.back()];
    waiting.pop_back();
    pass_through(transition.takes);
    pass_through(transition.gives);
  }
  return places;
}

void keep_places(WordView marking, const std::vector<Id>& places, Marking& kept) {
  kept.clear();
  for (const Id place : places) kept.push_back(marking[place]);
}

PetriNet cut_down(const PetriNet& net, const std::vector<Id>& places) {
  std::vector<Id> number(net.initial.size(), kNone);
  for (Id at = 0; at < places.size(); ++at) number[places[at]] = at;
  const auto kept = [&](const std::vector<Arc>& arcs) {
    std::vector<Arc> inside;
    for (const Arc arc : arcs) {
      if (number[arc.place] != kNone) inside.push_back({number[arc.place], arc.weight});
    }
    return inside;
  };
  PetriNet part{.events = net.events};
  for (const PetriNet::Transition& whole : net.transitions) {
    part.transitions.push_back({whole.event, kept(whole.takes), kept(whole.gives), kept(whole.inhibitors)});
    for (const Id place : whole.resets) {
      if (number[place] != kNone) part.transitions.back().resets.push_back(number[place]);
    }
  }
  keep_places(net.initial, places, part.initial);
  for (const Marking& marking : net.finals) keep_places(marking, places, part.finals.emplace_back());
  return part;
}

}  // namespace

void add_arc(std::vector<Arc>& arcs, Arc arc) {
  const auto twin = std::ranges::find(arcs, arc.place, &Arc::place);
  if (twin != arcs.end()) {
    twin->weight += arc.weight;
  } else if (arc.weight > 0) {
    arcs.push_back(arc);
  }
}

NetSpace::NetSpace(PetriNet net)
    : net_(std::move(net)), ceiling_(net_.initial.size(), net_.finals.empty() ? kNone : 0) {
  for (const Marking& marking : net_.finals) {
    for (Id place = 0; place < marking.size(); ++place)
      ceiling_[place] = std::max(ceiling_[place], marking[place]);
  }
  for (const PetriNet::Transition& transition : net_.transitions) {
    for (const Arc arc : transition.takes) ceiling_[arc.place] = kNone;
    for (const Id place : transition.resets) ceiling_[place] = kNone;
  }
}

bool NetSpace::overfull(const Marking& marking, const PetriNet::Transition& fired) const {
  return std::ranges::any_of(fired.gives, [&](Arc arc) {
    if (marking[arc.place] >= kMaxTokens) throw OutOfBudget("the net is unbounded: a place overflows");
    return marking[arc.place] > ceiling_[arc.place];
  });
}

void NetSpace::moves(State state, std::vector<Move>& moves) {
  if (state < kept_range_.size() && kept_range_[state].second > 0) {
    moves.assign(kept_.begin() + kept_range_[state].first, kept_.begin() + kept_range_[state].second);
    return;
  }
  fire_all(state, moves);
  if (kept_.size() >= kMostKeptMoves) return;
  kept_range_.resize(markings_.size());
  kept_range_[state] = {kept_.size(), kept_.size() + moves.size()};
  kept_.insert(kept_.end(), moves.begin(), moves.end());
}

/// Leaves the next marking in `scratch_`, unless the transition cannot fire.
inline bool NetSpace::fire(State state, const PetriNet::Transition& transition) {
  const WordView now = markings_[state];
  const auto holds = [&](Arc arc) { return now[arc.place] >= arc.weight; };
  if (!std::ranges::all_of(transition.takes, holds) || std::ranges::any_of(transition.inhibitors, holds))
    return false;
  scratch_.assign(now.begin(), now.end());
  for (const Arc arc : transition.takes) scratch_[arc.place] -= arc.weight;
  for (const Id place : transition.resets) scratch_[place] = 0;
  for (const Arc arc : transition.gives) scratch_[arc.place] += arc.weight;
  return !overfull(scratch_, transition);
}

void NetSpace::fire_all(State state, std::vector<Move>& moves) {
  moves.clear();
  for (const PetriNet::Transition& transition : net_.transitions) {
    if (fire(state, transition)) moves.push_back({transition.event, markings_.add(scratch_)});
  }
}

std::string NetSpace::silent_between(State from, State to) {
  for (const PetriNet::Transition& transition : net_.transitions) {
    if (transition.event == kNone && fire(from, transition) && std::ranges::equal(scratch_, markings_[to]))
      return transition.name;
  }
  return "";
}

bool NetSpace::accepting(State state) {
  return net_.finals.empty() || std::ranges::any_of(net_.finals, [&](const Marking& marking) {
           return std::ranges::equal(marking, markings_[state]);
         });
}

Id NetSpace::view_count() {
  if (!views_.empty()) return static_cast<Id>(views_.size());
  std::vector<std::vector<Id>> touching(net_.initial.size());
  for (Id id = 0; id < net_.transitions.size(); ++id) {
    for (const Arc arc : net_.transitions[id].takes) touching[arc.place].push_back(id);
    for (const Arc arc : net_.transitions[id].gives) touching[arc.place].push_back(id);
  }
  std::vector<bool> covered(net_.initial.size());
  for (Id seed = 0; seed < covered.size(); ++seed) {
    if (covered[seed]) continue;
    const std::vector<Id> places = thread_through(net_, touching, seed, covered);
    views_.push_back({places, std::make_unique<NetSpace>(cut_down(net_, places))});
  }
  return static_cast<Id>(views_.size());
}

State NetSpace::seen_in(Id view, State state) {
  keep_places(markings_[state], views_[view].places, scratch_);
  return views_[view].space->markings_.add(scratch_);
}

}  // namespace misstep
