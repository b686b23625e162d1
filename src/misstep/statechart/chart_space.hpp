#pragma once

#include <unordered_map>
#include <vector>

#include "misstep/spec/model_space.hpp"
#include "misstep/statechart/interpreter.hpp"

namespace misstep {

/// The configurations of a model's chart, found by the interpreter as they are asked for, so that no counter
/// is cut off. Throws `NoVerdict` if one overflows. The model must outlive it.
class ChartSpace final : public StateSpace {
 public:
  ChartSpace(const Model& model, Match match);

  [[nodiscard]] const Names& events() const override { return events_; }
  [[nodiscard]] State start() override { return 0; }
  void moves(State state, std::vector<Move>& moves) override;
  [[nodiscard]] bool accepting(State state) override {
    return ends_anywhere_ || interpreter_.is_complete(*states_[state]);
  }
  [[nodiscard]] std::size_t bytes() const override { return bytes_; }

 private:
  State number(ChartState state);
  [[nodiscard]] Id event_of(Input input, const ChartStep& step) const;

  const Model& model_;
  Match match_;
  Interpreter interpreter_;
  Names events_;
  bool ends_anywhere_;
  std::unordered_map<ChartState, State, ChartState::Hash> numbers_;
  std::vector<const ChartState*> states_;
  std::size_t bytes_ = 0;
};

}  // namespace misstep
