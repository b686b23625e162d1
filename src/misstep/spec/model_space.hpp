#pragma once

#include <string>
#include <string_view>

#include "misstep/model/model.hpp"
#include "misstep/spec/state_space.hpp"

namespace misstep {

/// What the events of a trace are, for a machine with outputs. An acceptor's are always its inputs.
enum class Match { kInputs, kOutputs, kBoth };

/// The event of a step under `Match::kBoth`: "coin/beep".
[[nodiscard]] std::string paired_event(std::string_view input, std::string_view output);

/// The events that a model's edges show in a trace.
struct EdgeEvents {
  Names names;
  std::vector<Id> of_edge;  ///< `kNone` for a silent edge
};
[[nodiscard]] EdgeEvents edge_events(const Model& model, Match match);

/// The space of a model without variables, a stack or modules. States keep their numbers.
/// The model must outlive it.
class ModelSpace final : public StateSpace {
 public:
  ModelSpace(const Model& model, Match match);

  [[nodiscard]] const Names& events() const override { return events_.names; }
  [[nodiscard]] State start() override { return model_.initial; }
  void moves(State state, std::vector<Move>& moves) override;
  [[nodiscard]] bool accepting(State state) override { return accepting_[state]; }

 private:
  const Model& model_;
  EdgeEvents events_;
  Outgoing outgoing_;
  std::vector<bool> accepting_;
};

}  // namespace misstep
