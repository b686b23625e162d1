#pragma once

#include <cstdint>
#include <vector>

#include "misstep/identify/adaptive.hpp"
#include "misstep/identify/experiment_search.hpp"
#include "misstep/identify/uncertainty.hpp"

namespace misstep {

inline constexpr std::uint64_t kDefaultSearchWork = 200'000'000;

/// By state, another that is equivalent to it, or `kNone`. No experiment tells the two apart.
[[nodiscard]] std::vector<State> equivalent_partners(const Mealy& machine, const Budget& budget = Budget());

/// Whether `tree`, from `adaptive_sequence`, distinguishes. If not, `confused` are as few of its confused
/// states as `max_work` can show to suffice for a proof.
[[nodiscard]] Experiment adaptive_verdict(const Mealy& machine, const AdaptiveSequence& tree,
                                          std::uint64_t max_work = kDefaultSearchWork,
                                          const Budget& budget = Budget());

/// A word that every state of `machine` defines and that meets `aim`; a shortest one if the search allows.
///
/// Polynomial ways come first: `greedy_sequence`, which decides homing and synchronising on a complete
/// machine, and `adaptive_sequence`, without which there is no preset one. `search_experiment` does the rest.
/// Throws `OutOfBudget` if time runs out in the polynomial part.
[[nodiscard]] Experiment preset_experiment(const Mealy& machine, Aim aim,
                                           std::uint64_t max_work = kDefaultSearchWork,
                                           const Budget& budget = Budget());

/// For each of `states`, a unique input/output sequence: a word that it answers as no other state does. The
/// word is defined from every state until that has answered differently. Where there is none, `confused` are
/// other states, of which every word mistakes one for it. The searches share `max_work`, easy ones first.
[[nodiscard]] std::vector<Experiment> unique_sequences(const Mealy& machine, WordView states,
                                                       std::uint64_t max_work = kDefaultSearchWork,
                                                       const Budget& budget = Budget());

}  // namespace misstep
