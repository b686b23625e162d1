#pragma once

#include <cstdint>
#include <vector>

#include "misstep/suite/weaving/proof_tracker.hpp"

namespace misstep {

/// Chooses the inputs that make a test on a loom longer: greedily, those that pay most for what they cost.
/// It has no part in the proof.
class Shuttle {
 public:
  /// The references must outlive this.
  Shuttle(const Materials& materials, Loom& loom, const Identifiers& identifiers);

  /// Goes on with `test` while checks can start at most `reach` inputs away, comparing up to `breadth` of
  /// them at each step. Returns whether the test pays anything new.
  bool lengthen(Word& test, Id reach, Id breadth);

  /// The inputs that `state` defines, by rank.
  [[nodiscard]] const Word& inputs(State state) const { return inputs_[state]; }
  [[nodiscard]] std::uint64_t work() const { return loom_.work() + work_; }

 private:
  // Inputs to take at once, and a word that pays the claims after them unless something better turns up.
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
  void complete(Ledger::Path path, State state);
  void try_lead();
  [[nodiscard]] double prospects() const;
  void consider(const Loom::Tip& tip, double worth, double bonus, WordView closer);
  [[nodiscard]] Word way_to_a_check(Id reach);

  const Materials& materials_;
  const Mealy& machine_;
  Loom& loom_;
  Identifiers closers_;  // by state: words that may pay claims
  std::vector<Word> inputs_;
  Move best_;
  Word lead_;
  Loom::Tip trial_;
  Id tries_left_ = 0;
  std::vector<Waypoint> ways_;
  std::vector<Id> seen_in_;  // by state
  Id search_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace misstep
