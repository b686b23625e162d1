#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <queue>
#include <utility>
#include <vector>

#include "misstep/suite/chaining/chaining.hpp"
#include "misstep/suite/chaining/partial_suite.hpp"

namespace misstep {

/// Says which transition a chained suite proves next. A test that has taken an unproved transition *waits*
/// there: it is of no use elsewhere until the proof is done. The order has no part in the proof.
class ProofOrder {
 public:
  /// The references must outlive this.
  ProofOrder(PartialSuite& suite, const Recipe& recipe);

  /// Nothing once all are proved. The caller proves it before the next call.
  [[nodiscard]] std::optional<Transition> next();

 private:
  // How far a test takes only proved transitions.
  struct Progress {
    State state = kNone;
    std::size_t inputs = 0;
    bool waits = false;
  };

  [[nodiscard]] Id& turn(Transition transition);
  [[nodiscard]] std::optional<Transition> first_in(State state);
  [[nodiscard]] std::optional<Transition> at_last_test();
  [[nodiscard]] std::optional<Transition> at_most_tests();
  [[nodiscard]] std::optional<Transition> near_idle_tests();
  void catch_up(Id test);

  PartialSuite& suite_;
  const ConvergenceGraph& graph_;
  const Recipe& recipe_;
  std::vector<Word> inputs_;                                 // by state, the first to prove last
  std::size_t done_ = 0;                                     // in the recipe's order
  std::vector<Id> turns_;                                    // by transition: its place in that order
  std::vector<Progress> progress_;                           // by test
  std::map<State, Id> idle_;                                 // how many tests end there and do not wait
  std::vector<std::vector<Id>> waiting_;                     // by turn
  std::priority_queue<std::pair<std::size_t, Id>> busiest_;  // sizes that `waiting_` has had, and where
  std::vector<Id> released_;
};

}  // namespace misstep
