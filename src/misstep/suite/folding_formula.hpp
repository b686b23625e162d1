#pragma once

#include <optional>
#include <vector>

#include "misstep/model/mealy.hpp"
#include "misstep/model/run_tree.hpp"
#include "misstep/sat/solver.hpp"

namespace misstep {

/// The ways to map the nodes of a tree of tests to the states of a system that passes them, such that the
/// tests leave something *open*: some node pairs a state of the model with one of the system, the model
/// defines an input there, and no node with that pair is followed by it. Where nothing is open, the pairs are
/// closed under all inputs with equal outputs, and the system conforms.
class FoldingFormula {
 public:
  /// `model_states` says, by node, where `machine` is. The references must outlive this. Throws
  /// `OutOfBudget`.
  FoldingFormula(const Mealy& machine, const RunTree& tree, const std::vector<State>& model_states, Id states,
                 const Budget& budget);

  /// The state of each node in a way that has not been returned before, or nothing. Throws `OutOfBudget`.
  [[nodiscard]] std::optional<std::vector<State>> next();

 private:
  using Node = RunTree::Node;
  using Literals = std::vector<sat::Literal>;

  [[nodiscard]] std::vector<Node> pairwise_apart() const;
  void choose_states(const std::vector<Node>& pinned);
  void use_states_in_order(State first);
  void follow_transitions(const std::vector<Node>& pinned);
  void give_outputs();
  void leave_something_open();
  [[nodiscard]] Literals& targets(State from, Input input) {
    return targets_[std::size_t{from} * machine_.input_count() + input];
  }

  const Mealy& machine_;
  const RunTree& tree_;
  const std::vector<State>& model_states_;
  Id states_;
  sat::Solver solver_;
  std::vector<Literals> in_;       // by node and state: the node is in it
  std::vector<Literals> targets_;  // by transition and state: the transition leads there
};

}  // namespace misstep
