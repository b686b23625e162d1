#pragma once

#include <optional>
#include <span>
#include <vector>

#include "misstep/explain/by_table/automaton.hpp"
#include "misstep/explain/ties.hpp"

namespace misstep {

/// The search for a deterministic automaton, when errors are far apart.
///
/// It walks the automaton. After an event that has no move, it follows all states at once until only one is
/// left, and looks backwards from there for the edits that lead to it. Each failed walk proves one more edit
/// necessary, which keeps that search to a few states. docs/theory/explain.md has the proof.
///
/// With n events, e errors and q states: O(n + e q) time, if a few events tell the state.
class SparseErrors {
 public:
  [[nodiscard]] static bool suits(const Automaton& automaton, const EditRules& rules);

  /// Both must outlive this.
  SparseErrors(const Automaton& automaton, const EditRules& rules);

  /// The cheapest explanation that ties favour, or nothing once it is plain that this is the wrong way to
  /// find it. Raises `lower_bound` as it goes.
  [[nodiscard]] std::optional<Explanation> explain(WordView trace, std::uint64_t& lower_bound,
                                                   const Budget& budget);

 private:
  /// What is known at a place in the trace: every run that gets there has at least this `cost`. If the place
  /// has a state, `run` gets to it for that much, and every other state costs more.
  struct Floor {
    Id cost = 0;
    Id run = kNone;
    Tie tie;
  };
  struct Place {
    State state = kNone;
    Id floor = 0;
  };
  /// The end of a run, from a state at the place in hand.
  struct Tail {
    State state;
    Id cost;
    Id first_edit;  ///< in `links_`
    Tie tie;
  };
  struct EditLink {
    Edit edit;
    Id next;
  };
  struct Source {
    State state;
    Id event;
  };

  /// How many places are remembered, and so how far back an edit is looked for.
  static constexpr std::size_t kMemory = 4096;

  [[nodiscard]] Place& place(std::size_t at) { return places_[at % kMemory]; }
  [[nodiscard]] Id last_floor() const { return static_cast<Id>(floors_.size() - 1); }
  [[nodiscard]] bool worn_out() const;
  [[nodiscard]] State walk(State state);
  [[nodiscard]] State recover();
  void narrow(Id event);
  [[nodiscard]] bool connect(std::span<const State> ends, Id cost);
  void offer(std::vector<Tail>& tails, std::size_t at, Tail tail, const std::optional<Edit>& edit);
  void step_back(std::size_t at, const Tail& tail);
  [[nodiscard]] Explanation explanation() const;

  const Automaton& automaton_;
  const EditRules& rules_;
  Cost unit_;  // in which costs are counted: the greatest that divides all prices
  std::size_t width_;
  std::vector<State> next_;                   // by state and event
  std::vector<std::vector<Source>> sources_;  // by state
  std::vector<Word> targets_;                 // by event
  Word ends_;

  WordView trace_;
  std::size_t at_ = 0;
  std::uint64_t work_ = 0;
  bool lost_ = false;  // a search went further back than is remembered
  std::vector<Place> places_ = std::vector<Place>(kMemory);
  std::vector<Floor> floors_;
  EditTrail trail_;
  Word possible_;
  std::vector<std::uint64_t> seen_;  // by state, and one more for "no move": the last `round_` that met it
  std::uint64_t round_ = 0;
  Id allowed_ = 0;
  std::vector<Tail> tails_;
  std::vector<Tail> earlier_;
  Word best_tail_;  // by state: its place among the tails last offered to, if it is there
  std::vector<EditLink> links_;
};

}  // namespace misstep
