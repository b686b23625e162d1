#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/word.hpp"

// Exact search for preset experiments. Whether one exists is PSPACE-complete (Lee and Yannakakis, 1994), so
// searches are given an amount of work: steps of single states.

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
  /// If set: a state that a sequence fails for, or `kNone`. The search then starts from few states, and adds
  /// those that its answers overlook.
  std::function<State(WordView)> overlooked;
};

/// Improves on what is `known` of the experiment for `states`, and takes what it does from `work`. A
/// twentieth goes to a breadth-first search for a shortest sequence. If it is then open whether one exists,
/// the rest goes to a search that takes the least doubt first. If none does, another twentieth goes to
/// finding few states that prove it. A spent budget ends the search like spent work.
[[nodiscard]] Experiment search_experiment(const ExperimentGraph& graph, Word states, Experiment known,
                                           std::uint64_t& work, const Budget& budget);

}  // namespace misstep
