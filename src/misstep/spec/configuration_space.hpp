#pragma once

#include <utility>

#include "misstep/base/word_table.hpp"
#include "misstep/spec/model_space.hpp"
#include "misstep/spec/variables.hpp"

namespace misstep {

/// The space of a model with variables or a stack: a state for each configuration that is met.
/// The model must outlive it.
class ConfigurationSpace final : public StateSpace {
 public:
  ConfigurationSpace(const Model& model, Match match);

  [[nodiscard]] const Names& events() const override { return events_.names; }
  [[nodiscard]] State start() override { return 0; }
  void moves(State state, std::vector<Move>& moves) override;
  [[nodiscard]] bool accepting(State state) override;
  [[nodiscard]] std::size_t bytes() const override {
    return controls_.bytes() + stacks_.bytes() + states_.bytes();
  }

  /// Whether at most `most` configurations can be reached. Meets that many to find out.
  [[nodiscard]] bool has_at_most(Id most);

 private:
  Stepper stepper_;
  EdgeEvents events_;
  ControlTable controls_;
  WordTable stacks_;  // a top and the stack below it; the empty stack is `kNone`
  WordTable states_;  // a control and a stack
};

}  // namespace misstep
