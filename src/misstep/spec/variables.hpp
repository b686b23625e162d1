#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "misstep/model/model.hpp"
#include "misstep/spec/expression.hpp"

namespace misstep {

/// All that a machine with variables and a stack remembers.
struct Configuration {
  State state = 0;
  Values values;
  Word stack;  ///< of `Model::stack_symbols`, the top last

  bool operator==(const Configuration&) const = default;
};

/// Runs any model without modules, edge by edge. Edges are indices into `Model::edges`. One is enabled if its
/// guard holds, its update stays in range, and what it pops is on top. An edge with both pops, then pushes.
class Stepper {
 public:
  /// Parses the declarations, guards and updates; throws `InputError` at the first mistake.
  /// The model must outlive this.
  explicit Stepper(const Model& model);

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const Variables& variables() const { return variables_; }
  [[nodiscard]] const Outgoing& outgoing() const { return outgoing_; }
  /// The guard of an edge, or null.
  [[nodiscard]] const Expression* guard(Id edge) const;
  /// The update of an edge, which may be empty.
  [[nodiscard]] const Update& update(Id edge) const;

  [[nodiscard]] Configuration start() const { return {model_->initial, variables_.initial}; }
  [[nodiscard]] bool accepting(State state) const { return accepting_[state]; }
  [[nodiscard]] bool accepts(const Configuration& now) const {
    return accepting_[now.state] && (!model_->end_empty || now.stack.empty());
  }

  /// The enabled edges for `input`, in the order of the file. `kNone` asks for the silent ones.
  [[nodiscard]] std::vector<Id> enabled(const Configuration& now, Input input) const;
  /// Takes an edge that leaves `now.state`. If it is not enabled, changes nothing and returns false.
  bool take(Configuration& now, Id edge) const;
  /// Sets `after` to the values after `edge`, or returns false if the variables do not let it be taken.
  [[nodiscard]] bool step_values(Id edge, const Values& before, Values& after) const;

  /// "idle [busy=true, n=7] <X Y>"
  [[nodiscard]] std::string spell(const Configuration& now) const;

 private:
  [[nodiscard]] bool can_pop(const Configuration& now, Id edge) const;

  const Model* model_;
  Variables variables_;
  Outgoing outgoing_;
  std::vector<bool> accepting_;
  std::vector<std::optional<Expression>> guards_;  // by text
  std::vector<Update> updates_;                    // by text, and last the empty one
};

/// Numbers pairs of a state and values in the order in which they are added, and holds them packed into bits.
class ControlTable {
 public:
  explicit ControlTable(const Variables& variables);

  /// The number of the pair, which is added if it is new.
  Id add(State state, const Values& values);
  [[nodiscard]] State state(Id control) const;
  [[nodiscard]] Values values(Id control) const;

  [[nodiscard]] Id size() const { return packed_.size(); }
  [[nodiscard]] std::size_t bytes() const { return size() * (key_.size() + 2 * sizeof(std::string)); }

 private:
  std::vector<ValueType> types_;
  Names packed_;
  std::string key_;
};

}  // namespace misstep
