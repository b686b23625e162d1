#pragma once

#include <memory>
#include <string>
#include <vector>

#include "misstep/base/word_table.hpp"
#include "misstep/spec/state_space.hpp"

namespace misstep {

/// A place/transition net whose runs lead from the initial marking to a final one.
struct PetriNet {
  struct Arc {
    Id place = kNone;
    Id weight = 1;
  };
  struct Transition {
    Id event = kNone;        ///< `kNone` if it is silent
    std::vector<Arc> takes;  ///< at most one arc a place
    std::vector<Arc> gives;
    std::vector<Arc> inhibitors;  ///< it cannot fire while a place has that many tokens
    std::vector<Id> resets;       ///< the places that it empties before it gives
    std::string name;
  };
  /// Tokens, by place.
  using Marking = std::vector<Id>;

  Names events;
  std::vector<Transition> transitions;
  Marking initial;
  std::vector<Marking> finals;     ///< without any, a run may stop anywhere
  std::vector<std::string> notes;  ///< what the reader had to assume, as `FILE:LINE: text`
};

/// Adds `arc`, or its weight to the one that has the same place.
void add_arc(std::vector<PetriNet::Arc>& arcs, PetriNet::Arc arc);

/// The markings of a net. Its views are the net cut down to sets of places that one token runs through, so
/// that concurrent branches are seen apart.
class NetSpace final : public StateSpace {
 public:
  explicit NetSpace(PetriNet net);

  [[nodiscard]] const Names& events() const override { return net_.events; }
  [[nodiscard]] State start() override { return markings_.add(net_.initial); }
  void moves(State state, std::vector<Move>& moves) override;
  [[nodiscard]] bool accepting(State state) override;
  [[nodiscard]] std::size_t bytes() const override { return markings_.bytes() + kept_.size() * sizeof(Move); }

  [[nodiscard]] Id view_count() override;
  [[nodiscard]] StateSpace& view(Id view) override { return *views_[view].space; }
  [[nodiscard]] State seen_in(Id view, State state) override;

  /// Valid until the next call of `moves`.
  [[nodiscard]] WordView marking(State state) const { return markings_[state]; }
  /// The name of a silent transition that leads from one state to the other.
  [[nodiscard]] std::string silent_between(State from, State to);

 private:
  struct View {
    std::vector<Id> places;
    std::unique_ptr<NetSpace> space;
  };

  [[nodiscard]] bool fire(State state, const PetriNet::Transition& transition);
  void fire_all(State state, std::vector<Move>& moves);
  [[nodiscard]] bool overfull(const PetriNet::Marking& marking, const PetriNet::Transition& fired) const;

  PetriNet net_;
  std::vector<Id> ceiling_;  // by place: with more tokens than this, no final marking can be reached
  WordTable markings_;
  std::vector<Move> kept_;                     // the moves of the markings that were first asked for
  std::vector<std::pair<Id, Id>> kept_range_;  // by marking; {0, 0} if none are kept
  std::vector<View> views_;
  PetriNet::Marking scratch_;
};

}  // namespace misstep
