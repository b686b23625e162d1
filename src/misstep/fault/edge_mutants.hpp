#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "misstep/base/word_table.hpp"
#include "misstep/fault/mutants.hpp"
#include "misstep/spec/variables.hpp"

namespace misstep {

/// The mutants of a model whose arrows are its edges: plain, or with variables or a stack.
class EdgeMutants final : public Mutants {
 public:
  /// `drawn` has no modules, and must outlive this.
  EdgeMutants(const Model& drawn, const MachineOptions& options, Names outputs);

  [[nodiscard]] Id arrow_count() const override { return static_cast<Id>(model_.edges.size()); }
  [[nodiscard]] Id start(FaultView faults) override;
  [[nodiscard]] Step step(FaultView faults, Id configuration, Input input) override;
  [[nodiscard]] Word states(Id configuration) const override { return {state_of(configuration)}; }
  [[nodiscard]] Faults local_faults(Id arrow, Scope scope) override;
  [[nodiscard]] Faults global_faults() override { return guard_faults_; }
  [[nodiscard]] Faults output_faults(FaultView faults, Id configuration, Input input, Output wanted) override;
  [[nodiscard]] bool removes_arrow(const Fault& fault) const override;
  [[nodiscard]] EdgeChange change(const Fault& fault) const override;

  /// The inverse of `change`, for one that adds no state, input or stack symbol.
  [[nodiscard]] Fault fault(const EdgeChange& change);

 private:
  // A change, compiled. Its target and output are the fault's.
  struct Edit {
    EdgeChange change;
    std::vector<std::pair<Id, Expression>> guards;  // by arrow
    Update update;
    std::optional<Variables> variables;
    Id pop = kNone;
    Id push = kNone;
  };

  // An arrow under some faults.
  struct Effect {
    State to = kNone;  // none if it is not there
    Id actions = kNone;
    const Expression* guard = nullptr;
    const Update* update = nullptr;
    Id pop = kNone;
    Id push = kNone;
  };

  [[nodiscard]] Id addition(State state, Input input) const {
    return arrow_count() + state * model_.inputs.size() + input;
  }
  [[nodiscard]] State state_of(Id configuration) const;
  [[nodiscard]] Id number(const Configuration& now);
  void load(Id configuration);
  [[nodiscard]] Effect effect(FaultView faults, Id arrow) const;
  [[nodiscard]] Id after(const Effect& effect, FaultView faults);
  [[nodiscard]] Output answer(Id actions, Id configuration);
  [[nodiscard]] const Word* only(Id arrow);
  [[nodiscard]] Id compile(EdgeChange change);
  [[nodiscard]] Faults edits_of(Id edge);
  [[nodiscard]] EdgeChange as_added(Id addition) const;
  [[nodiscard]] const Faults& copies_as(Id addition);
  void list_guard_faults();

  const Model& model_;
  Stepper stepper_;
  bool plain_;
  Names actions_;  // they begin with the model's outputs
  Id undrawn_;
  std::vector<Output> answers_;  // by action, where they do not depend on the state
  WordTable configurations_;     // a state, two halves of each value, and the stack; unused if plain
  std::deque<Edit> edits_;
  std::vector<Faults> edits_by_edge_;
  std::map<Id, Faults> copies_;  // by addition
  Faults guard_faults_;
  std::vector<const Word*> only_;  // by edge
  const Word* none_;
  Configuration now_;
  Configuration next_;
  Word key_;
};

}  // namespace misstep
