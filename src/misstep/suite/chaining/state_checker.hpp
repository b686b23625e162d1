#pragma once

#include <vector>

#include "misstep/suite/chaining/separate_nodes.hpp"
#include "misstep/suite/search_context.hpp"

namespace misstep {

/// Makes places of a suite apart from the basis nodes of all other states, as cheaply as it can.
///
/// That takes words after the place, and the same words after those *rivals*. What the rivals get serves
/// every later check of the same state too, so it is charged in part only.
class StateChecker {
 public:
  /// `rival_weight` scales what rivals are charged. The references must outlive this.
  StateChecker(PartialSuite& suite, const SearchContext& context, double rival_weight);

  /// Identifies the whole basis at once.
  void start_with(const Identifiers& harmonised);
  /// Adds `place` if it is missing. If it is in the basis, no transition beyond the cover may be proved yet,
  /// or it must have been identified before.
  void identify(const Place& place);
  /// Says that the graph has been folded, so that other identifiers may have become cheaper.
  void reconsider() { ++round_; }

 private:
  struct Plan {
    std::vector<Word> words;
    double cost = 0;
  };
  // An identifier that the rivals already have.
  struct Habit {
    std::vector<Word> words;
    Id good_until = 0;  // a round
  };

  [[nodiscard]] std::vector<Word> openings(ConvergenceGraph::Node node, State rival) const;
  [[nodiscard]] Plan plan(const Place& place, State state, const std::vector<State>& rivals,
                          const Word& opening, const std::vector<Word>& identifier, double bound) const;
  [[nodiscard]] std::pair<WordView, double> cheapest_for(State rival, State state,
                                                         const std::vector<Word>& words) const;
  [[nodiscard]] std::vector<Word> choose(const Place& place, State state, const std::vector<State>& rivals,
                                         const std::vector<Word>& openings);

  PartialSuite& suite_;
  const Mealy& machine_;
  const Separators& separators_;
  const IdentifierChoices& choices_;
  std::vector<double> uses_;
  Id most_rivals_;
  double rival_weight_;
  std::vector<Habit> habits_;
  Id round_ = 0;
};

}  // namespace misstep
