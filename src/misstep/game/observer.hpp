#pragma once

#include <optional>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/base/word_table.hpp"
#include "misstep/game/transducer.hpp"

namespace misstep {

/// What someone who sees inputs and outputs knows of a machine's state: the subset construction, made on
/// demand. Its nodes are the sets of states that the machine may be in, and an input with an output leads
/// from one to at most one other.
///
/// A machine with outputs promises nothing where it leaves an input open, so a node defines an input only if
/// all its states do. In an acceptor a missing edge just ends that path.
class Observer {
 public:
  static constexpr Id kStart = 0;

  /// Keeps a reference to `machine`. Making nodes throws `OutOfBudget` when they pass the budget's memory.
  Observer(const Transducer& machine, const Budget& budget);

  /// The nodes made so far.
  [[nodiscard]] Id size() const { return sets_.size(); }
  /// Sorted, and valid until another node is made.
  [[nodiscard]] WordView states(Id node) const { return sets_[node]; }
  [[nodiscard]] bool accepting(Id node) const;

  /// Sorted, leading to nodes, and valid as long as the observer.
  [[nodiscard]] Transducer::Moves moves(Id node);
  [[nodiscard]] Transducer::Moves moves(Id node, Input input) { return on_input(moves(node), input); }
  /// The next node, or `kNone` if the machine cannot give `output`.
  [[nodiscard]] Id after(Id node, Input input, Output output);
  /// The outputs that the machine can give. None if it leaves `input` open.
  [[nodiscard]] std::vector<Output> allowed(Id node, Input input);

 private:
  Id add(std::vector<State>& states);
  [[nodiscard]] std::vector<Transducer::Move> expand(Id node);

  const Transducer& machine_;
  Budget budget_;
  WordTable sets_;
  std::vector<std::optional<std::vector<Transducer::Move>>> moves_;
  std::size_t move_count_ = 0;
  std::vector<bool> held_;  // by state; false between uses
};

}  // namespace misstep
