#pragma once

#include <vector>

#include "misstep/conform/result.hpp"
#include "misstep/oracle/pool.hpp"
#include "misstep/spec/variables.hpp"

namespace misstep {

[[nodiscard]] NamedTransition named_transition(const Model& model, Id edge);

/// Drives a box beside a model as it is drawn, with its variables, stack, choices and silent edges, and keeps
/// the configurations that the box can be in. The box may take silent edges before it answers, or after.
class Follower {
 public:
  enum class Step {
    kOpen,  ///< the box may be where the model leaves the input open, so it was not sent
    kAllowed,
    kForbidden,
  };

  /// The most configurations that one answer may leave possible. Past it, `give` throws `NoVerdict`.
  static constexpr Id kMaxPossible = 10'000;

  /// Both must outlive this. The pool numbers outputs as the model does.
  Follower(const Model& model, Pool& pool) : stepper_(model), pool_(pool), seen_edges_(model.edges.size()) {}

  /// It must be called before the first input, and after a forbidden answer.
  void reset();
  Step give(Input input);

  /// Where the box can be, as `Stepper::spell` names it.
  [[nodiscard]] std::vector<std::string> places() const;
  [[nodiscard]] Output last_output() const { return run_.outputs.back(); }
  /// Whether the model has had a choice since the reset.
  [[nodiscard]] bool had_choice() const { return had_choice_; }

  /// By edge, whether it fits some step that the box has made.
  [[nodiscard]] const std::vector<bool>& seen_edges() const { return seen_edges_; }

  /// After a forbidden answer.
  [[nodiscard]] Failure failure() const;

 private:
  struct Arrival {
    Configuration at;
    Id edge = kNone;
  };

  void add_moves(const Configuration& from, Input input, std::vector<Arrival>& arrivals) const;
  bool is_new(const Arrival& arrival, Names& seen) const;
  bool add_arrivals(const Configuration& from, Input input, std::vector<Arrival>& arrivals) const;
  Output output_of(const Arrival& arrival);

  Stepper stepper_;
  Pool& pool_;
  std::vector<Configuration> possible_;
  Run run_;
  Word allowed_;  // for the last input
  Id expected_edge_ = kNone;
  bool had_choice_ = false;
  std::vector<bool> seen_edges_;
};

}  // namespace misstep
