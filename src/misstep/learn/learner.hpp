#pragma once

#include <memory>
#include <vector>

#include "misstep/oracle/oracle.hpp"

namespace misstep {

/// What a learner knows so far. States keep their numbers, and the box tells any two of them apart.
struct Hypothesis {
  Mealy machine;  ///< partial while the learner works
  std::vector<RunTree::Node>
      access;  ///< by state, the observed word that stands for it; closed under prefixes
};

/// A transition that the hypothesis leads to the wrong state.
struct WrongTransition {
  State state = kNone;
  Input input = kNone;
  Word suffix;  ///< tells the node after the transition from the supposed target; both are in the tree
};

/// An algorithm that builds hypotheses from observations and counterexamples.
class Learner {
 public:
  Learner() = default;
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;
  virtual ~Learner() = default;

  /// Does one small piece of work. Returns false if there was none left: the hypothesis is then complete.
  virtual bool advance() = 0;
  /// Takes a mistake of the complete hypothesis. There is then work to do.
  virtual void refine(const WrongTransition& wrong) = 0;
  [[nodiscard]] virtual const Hypothesis& hypothesis() const = 0;
};

/// Up to this size, a chained suite finds a wrong guess for less than it costs to rule out every other state.
inline constexpr std::size_t kMostHastyTransitions = 200;

/// Learns on the observation tree, after L#: Vaandrager, Garhewal, Rot and Wißmann, "A new approach for
/// active automata learning based on apartness" (2022). States are nodes that are pairwise apart. The node
/// after a transition is asked separating words until at most one state is not apart from it.
///
/// L# plans an adaptive sequence for all candidates alike. Here the likeliest candidate is confirmed, with
/// the word that rules out the others at the least cost, and a new word is chosen, in the same run if
/// possible, as soon as an output disagrees. While the machine is small, a guess that stands one word is
/// kept. Further copies of the system fetch the answers that the next transitions are likely to need.
///
/// A reset is worth `reset_cost` inputs. `likely_states` are nodes, parents first, that become states at once
/// if they are apart from those before.
[[nodiscard]] std::unique_ptr<Learner> lsharp_learner(Oracle& oracle, double reset_cost,
                                                      const std::vector<RunTree::Node>& likely_states);

/// Angluin's L* (1987) for machines with outputs. A counterexample adds one column to the table, found as in
/// Rivest and Schapire, "Inference of finite automata using homing sequences" (1993).
[[nodiscard]] std::unique_ptr<Learner> lstar_learner(Oracle& oracle);

}  // namespace misstep
