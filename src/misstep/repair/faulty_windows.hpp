#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "misstep/model/mealy.hpp"
#include "misstep/model/run_tree.hpp"

namespace misstep {

/// Up to 64 short pieces of the runs that a machine gives from none of its states. Wherever a repair has led
/// the run by then, it must change a transition that some state takes on that piece. So the later failures of
/// a long run restrict the changes too, and not only its first.
class FaultyWindows {
 public:
  /// A bit for each window.
  using Set = std::uint64_t;

  /// Gives up on further windows after a fixed amount of work.
  FaultyWindows(const Mealy& machine, const RunTree& runs);

  [[nodiscard]] Set all() const { return all_; }
  /// The windows that a change to this transition may mend.
  [[nodiscard]] Set touched_by(State state, Input input) const { return touched_[state * inputs_ + input]; }
  /// False only if no `changes` transitions touch all of `windows`.
  [[nodiscard]] bool can_touch(Set windows, std::size_t changes);
  /// The steps of the same runs that a changed machine gets wrong, if after each it goes on from a state that
  /// fits the latest steps. That guides a search, and bounds nothing.
  [[nodiscard]] Id misfits(const Mealy& machine, const RunTree& runs) const;
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  using Node = RunTree::Node;

  // The longest piece that ends at some node and is given, and the state after it.
  struct Piece {
    Node fails;  // the step before it, or `kNone` if no step was found to fail
    State end;
  };

  [[nodiscard]] Piece longest_piece(const Mealy& machine, const RunTree& runs, Node last, Node floor);
  void add_window(const Mealy& machine, const RunTree& runs, Node first, Node last);

  std::size_t inputs_;
  std::vector<State> fitting_;  // by node: a state after it that fits the latest steps
  Set all_ = 0;
  std::vector<Set> touched_;   // by transition
  std::vector<Set> distinct_;  // of those
  std::map<std::pair<Set, std::size_t>, bool> known_;
  std::uint64_t work_ = 0;
};

}  // namespace misstep
