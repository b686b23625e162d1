#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "misstep/fault/defined_runs.hpp"

namespace misstep {

/// A wrong system that a test should show to be wrong, or *kill*.
struct Mutation {
  Fault fault;       ///< if it changes no part, it stands for every wrong output of its arrow
  Id after = kNone;  ///< if set, the fault is there only right after this arrow, which enters an extra state
};

/// How surely a word kills a mutant. In a wrong state the mutant may get an event that is not drawn there,
/// and nothing says what it then does. Each value implies those before it.
enum class Kill : std::uint8_t {
  kNo,
  kIfRefused,  ///< if it gives such an event an answer that no arrow gives
  kIfIgnored,  ///< also if it ignores such events
  kSurely,     ///< whatever it does on them
};

/// Where a mutant is on a word.
struct MutantPlace {
  Id configuration = kNone;
  bool in_extra_state = false;
  bool met_undrawn = false;
};

/// Follows mutants beside some right runs, and searches for words that kill them.
class KillingWords {
 public:
  /// Where a search may start.
  struct Source {
    State state = kNone;
    MutantPlace place;
    Input input = kNone;  ///< if set, a word from here must begin with it
    Id depth = 0;         ///< the inputs that it takes to get here
  };

  struct Goal {
    Kill least = Kill::kIfRefused;
    Kill enough = Kill::kSurely;
    std::size_t longest = kNone;     ///< with the source's depth
    std::size_t most_pairs = kNone;  ///< the search gives up beyond
    /// Whether a mutant that is back in step in this state need not be followed further.
    std::function<bool(State)> is_done_in = [](State) { return false; };
  };

  struct Found {
    std::size_t source = 0;
    Word word;
    Kill kill = Kill::kNo;
    bool exhaustive = true;  ///< no word within the goal kills more surely, unless this one is enough
  };

  /// The references must outlive this.
  KillingWords(const DefinedRuns& runs, const Budget& budget);

  [[nodiscard]] MutantPlace start(const Mutation& mutation);
  /// Gives the mutant an input that `state` defines. After `kIfIgnored` or `kSurely`, `place` is void.
  [[nodiscard]] Kill advance(const Mutation& mutation, State state, Input input, MutantPlace& place);
  /// Whether the mutant is where a right system is.
  [[nodiscard]] bool is_in_step(State state, const MutantPlace& place) const {
    return place.configuration == runs_.configuration(state) && !place.in_extra_state;
  }

  /// A short one of the words that kill most surely, by a breadth-first search of the pairs of a state and a
  /// place that it reaches. `sources` come by rising depth. Throws `OutOfBudget`.
  [[nodiscard]] Found search(const Mutation& mutation, std::span<const Source> sources, const Goal& goal);

  /// In the steps of `Mutants::work`.
  [[nodiscard]] std::uint64_t work() const { return work_ + runs_.mutants().work(); }

 private:
  [[nodiscard]] Found search(const Mutation& mutation, std::span<const Source> sources, const Goal& goal,
                             Id places_in_a_state);
  [[nodiscard]] FaultView faults(const Mutation& mutation, bool in_extra_state);

  const DefinedRuns& runs_;
  const Budget& budget_;
  Faults faults_;  // those of `runs_`, and room for one more
  std::uint64_t work_ = 0;
};

}  // namespace misstep
