#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>

#include "misstep/learn/learning.hpp"
#include "misstep/learn/options.hpp"

namespace misstep {

/// Looks at each hypothesis before it is tested, and may ask the system.
struct Inspection {
  bool enough = false;                 ///< learning ends here
  std::optional<Word> counterexample;  ///< a word whose last output the hypothesis gets wrong
};
using Inspector = std::function<Inspection(const Mealy& hypothesis, Oracle& oracle)>;

/// Without `max_states`, learning stops at this many.
inline constexpr Id kMostLearnedStates = 20'000;

/// Learns a deterministic system over `inputs`: builds a hypothesis, looks for a counterexample, and refines
/// it, until none is found. More `copies` of the system make that quicker, and give the same model and proof.
///
/// A late reply is tried again, and a rare wrong one is outvoted. A limit, a flaky system and one that is not
/// finite end it early, with the best model so far. Throws `NoVerdict` only if the system has answered
/// nothing, and `UsageError` for options that cannot work.
///
/// `inspect` also sees the partial hypothesis of a system that has too many states.
[[nodiscard]] Learning learn(std::span<Box* const> copies, const Names& inputs,
                             const LearnOptions& options = {}, const Budget& budget = Budget(),
                             const Inspector& inspect = nullptr);

[[nodiscard]] inline Learning learn(Box& box, const Names& inputs, const LearnOptions& options = {},
                                    const Budget& budget = Budget(), const Inspector& inspect = nullptr) {
  return learn(std::array{&box}, inputs, options, budget, inspect);
}

/// Learns the system behind `oracle`, going on from the runs in its tree and from `model`, which is flat and
/// deterministic and has the oracle's inputs. States that match the model's keep their names. Of `options`,
/// `from`, `repeat`, `no_reset` and `cache` are not used. The counts of the result are the pool's totals.
///
/// It never throws `NoVerdict`: see `stopped` and `flaky`. If `model` leaves an input open, it sends nothing
/// and is `stopped`, since a learner gives every input in every state.
[[nodiscard]] Learning learn_from(Oracle& oracle, const Model& model, LearnOptions options = {});

}  // namespace misstep
