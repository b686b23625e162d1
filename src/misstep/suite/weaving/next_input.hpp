#pragma once

#include <cstdint>
#include <vector>

#include "misstep/suite/weaving/proof_tracker.hpp"

namespace misstep {

/// Chooses the inputs that make the tracked test longer: greedily, those that pay most for what they cost.
/// It has no part in the proof.
class InputChooser {
 public:
  /// The references must outlive this.
  InputChooser(const SearchContext& context, ProofTracker& tracker, const Identifiers& identifiers);

  /// Goes on with `test` while checks can start at most `reach` inputs away, comparing up to `breadth` of
  /// them at each step. Returns whether the test pays anything new.
  bool lengthen(Word& test, Id reach, Id breadth);

  /// The inputs that `state` defines, by rank.
  [[nodiscard]] const Word& inputs(State state) const { return inputs_[state]; }
  [[nodiscard]] std::uint64_t work() const { return tracker_.work() + work_; }

 private:
  // Inputs to take at once, and a word that pays the pending debts after them unless something better turns
  // up.
  struct Move {
    Word lead;
    WordView closer;
    double value = 0;
  };
  struct Waypoint {
    State state;
    Id distance;
    Id before;
    Input input;
  };

  void choose(WordView plan, Id breadth);
  void complete(OpenChecks::Path path, State state);
  void try_lead();
  [[nodiscard]] double prospects() const;
  void consider(const ProofTracker::Tip& tip, double worth, double bonus, WordView closer);
  [[nodiscard]] Word way_to_a_check(Id reach);

  const SearchContext& context_;
  const Mealy& machine_;
  ProofTracker& tracker_;
  Identifiers closers_;  // by state: words that may pay pending debts
  std::vector<Word> inputs_;
  Move best_;
  Word lead_;
  ProofTracker::Tip trial_;
  Id tries_left_ = 0;
  std::vector<Waypoint> ways_;
  std::vector<Id> seen_in_;  // by state
  Id search_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace misstep
