#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/edge_change.hpp"
#include "misstep/spec/variables.hpp"

namespace misstep {

/// A machine with outputs, and runs over its names that it should give.
struct EdgeProblem {
  const Model& model;
  std::span<const Run> runs;
  bool deterministic = true;  ///< as for `Replay`
};

/// Every way in which a repair may change a machine's edges, as fields that each take one of a few options.
///
/// An edge may get any target, any output that was seen for its input, and any symbol or none to pop and to
/// push. Each statement of its update may be dropped or replaced, and one may be appended for each variable
/// that it leaves alone. Guards stay. For each state and input one edge may be added, where no guard holds.
class EdgeChoices {
 public:
  /// By field, the option that it takes.
  using Selection = std::vector<Id>;

  /// A variable with more values than this is offered only its bounds, its initial value and 0 as constants.
  static constexpr Value kMostConstants = 64;

  struct Field {
    Id options;
    Id original;
  };

  struct Statement {
    std::string text;
    Assignment assignment;
  };

  /// The place of one statement. Its options are the variable's `statements`, and then none.
  struct Slot {
    Id field;
    Id variable;
    std::string written;
  };

  /// An edge of the model, or one that may be added. The last five members hold the numbers of its fields.
  struct Edge {
    Id edge = kNone;
    State from = kNone;
    Input input = kNone;
    std::optional<Expression> guard;
    Id output = kNone;  ///< its options are `outputs(input)`; if the edge may be added, then "not there"
    Id target = kNone;
    Id pop = kNone;  ///< its options, and those of `push`, are the stack's symbols and then none
    Id push = kNone;
    std::vector<Slot> slots;
    Id end = kNone;  ///< its fields are those from `output` up to this
  };

  /// The problem's model must outlive this. Throws `OutOfBudget` if the choices do not fit in memory.
  EdgeChoices(const EdgeProblem& problem, Id add_states, const Budget& budget);

  [[nodiscard]] const Stepper& stepper() const { return stepper_; }
  [[nodiscard]] Id state_count() const { return state_count_; }
  [[nodiscard]] const std::vector<Field>& fields() const { return fields_; }
  [[nodiscard]] const std::vector<Edge>& edges() const { return edges_; }
  [[nodiscard]] const Word& outputs(Input input) const { return outputs_[input]; }
  /// Constants first: they are these, `v + 1` and `v - 1` or `!v`, and all that the model assigns to `v`.
  [[nodiscard]] const std::vector<Statement>& statements(Id variable) const { return statements_[variable]; }

  [[nodiscard]] Selection unchanged() const;
  [[nodiscard]] EdgeChanges changes(const Selection& selection) const;
  /// The model after those changes. It has all the new states, and no edge that only repeated another.
  [[nodiscard]] Model model_after(const Selection& selection) const;

 private:
  void list_outputs(std::span<const Run> runs);
  void list_statements();
  Id statement_number(const Assignment& assignment);
  Id add_field(Id options, Id original);
  void add_edge(Id index, const Model::Edge& drawn, std::optional<Expression> guard);
  void add_edges(State from, Input input, bool deterministic, const Budget& budget);
  [[nodiscard]] std::string update_text(const Edge& edge, const Selection& selection) const;

  Stepper stepper_;
  Model enlarged_;
  std::vector<Id> repeats_;
  Id state_count_;
  std::vector<Word> outputs_;
  std::vector<std::vector<Statement>> statements_;
  std::vector<Field> fields_;
  std::vector<Edge> edges_;
};

}  // namespace misstep
