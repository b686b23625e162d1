#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/word.hpp"

// Exact search for preset experiments. Whether one exists is PSPACE-complete (Lee and Yannakakis, 1994), so
// searches are given an amount of work: steps of single states, about 20 million of them a second.

namespace misstep {

/// What is known of one preset experiment.
struct Experiment {
  std::optional<bool> exists;  ///< nothing if the search ran out
  Word sequence;
  std::size_t lower_bound = 0;  ///< on the length of any sequence
  /// If there is none: states for which alone there is none either.
  std::vector<State> confused;

  [[nodiscard]] bool optimal() const { return exists == true && sequence.size() == lower_bound; }
};

/// An experiment as a path in a graph whose nodes are words: what is still in doubt.
struct ExperimentGraph {
  Id input_count = 0;
  /// The first node, if the machine may start in these states, which are sorted.
  std::function<Word(WordView)> start;
  /// Nothing if the input may not be given, or makes the experiment hopeless.
  std::function<std::optional<Word>(WordView, Input)> after;
  /// How much is in doubt; 0 at the goal.
  std::function<std::uint64_t(WordView)> remaining;
};

/// Improves on what is `known` of the experiment for `states`. A twentieth of `max_work` goes to a
/// breadth-first search for a shortest sequence. If it is then open whether one exists, all of `max_work`
/// goes to a search that takes the least doubt first. If none does, another twentieth goes to finding few
/// states that prove it. A spent budget ends the search like spent work.
[[nodiscard]] Experiment search_experiment(const ExperimentGraph& graph, WordView states, Experiment known,
                                           std::uint64_t max_work, const Budget& budget);

}  // namespace misstep
