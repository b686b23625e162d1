#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/mealy.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

/// What a test sees of a step.
enum class Observe {
  kAsDrawn,           ///< nothing is changed, so an acceptor stays one: for jobs that run no test
  kOutputs,           ///< its output. An acceptor answers "1" in an accepting state and "0" in another
  kStates,            ///< the active innermost states after it, sorted and joined by commas
  kOutputsAndStates,  ///< both, joined by " @ "; only the states if the model has no outputs
};

struct MachineOptions {
  std::optional<Undrawn> undrawn;  ///< by default, what the model says
  Observe observe = Observe::kOutputs;
  bool real_timers = false;  ///< only the timer that is due first can fire
  Id max_states = 1'000'000;
  std::int64_t counter_reach = 0;  ///< a chart's counter without a bound is followed at least so far from 0
};

/// The output of an event that is ignored.
inline constexpr std::string_view kIgnoredOutput = "-";
/// The output of an event that is refused. It stands for any answer that no arrow gives.
inline constexpr std::string_view kRefusedOutput = "(refused)";

/// A model laid out as a finite machine. Only `prepare` makes one.
class Machine {
 public:
  /// The model with its modules flattened, and otherwise as it was drawn. Its arrows are its edges, or those
  /// of its statechart.
  [[nodiscard]] const Model& drawn() const { return drawn_; }
  /// A state for each configuration, and an edge for each step, with the options applied. Inputs have the
  /// numbers that they have in `drawn`. `cut_off` is set if a bound leaves steps out.
  [[nodiscard]] const PlainModel& flat() const { return flat_; }
  /// As they were given, with `undrawn` filled in.
  [[nodiscard]] const MachineOptions& options() const { return options_; }

  /// The arrows of `drawn` that an edge of `flat` takes. None, for an event that is not drawn.
  [[nodiscard]] std::span<const Id> arrows(Id edge) const {
    return std::span(arrows_).subspan(first_arrow_[edge], first_arrow_[edge + 1] - first_arrow_[edge]);
  }
  /// The drawn state of a state of `flat`; of a statechart, its active innermost nodes.
  [[nodiscard]] WordView active(State state) const { return active_[state]; }
  /// Whether `flat` lacks an edge there only because of a bound, or because the step cannot happen.
  [[nodiscard]] bool withheld(State state, Input input) const {
    return state < withheld_.size() && std::ranges::binary_search(withheld_[state], input);
  }
  [[nodiscard]] bool withholds_any(State state) const {
    return state < withheld_.size() && !withheld_[state].empty();
  }
  /// Whether `flat` has just the states and edges of `drawn`, under the same numbers, and maybe further
  /// edges.
  [[nodiscard]] bool is_as_drawn() const { return is_as_drawn_; }

  [[nodiscard]] bool deterministic() const { return deterministic_; }
  /// The table of `flat`, with the same numbers. Throws `InputError` at a choice or a silent edge.
  [[nodiscard]] const Mealy& table() const;

 private:
  Machine() = default;
  void set_flat(Model flat) { flat_ = PlainModel(std::move(flat)); }
  friend Machine prepare(Model model, const MachineOptions& options, const Budget& budget);
  /// These return what the system calls each state.
  [[nodiscard]] std::vector<std::string> lay_out_edges(const Budget& budget);
  [[nodiscard]] std::vector<std::string> lay_out_chart(const Budget& budget);

  Model drawn_;
  PlainModel flat_;
  MachineOptions options_;
  std::vector<Id> arrows_;
  std::vector<std::size_t> first_arrow_{0};  // by edge
  std::vector<Word> active_;                 // by state
  std::vector<Word> withheld_;               // by state, sorted; may be empty
  bool is_as_drawn_ = true;
  bool deterministic_ = true;
  mutable std::optional<Mealy> table_;
};

/// Lays out all that `model` says: modules, nested states, variables, a stack, and the events that it does
/// not draw. Throws `InputError` if that is too large, or if a test could observe nothing.
[[nodiscard]] Machine prepare(Model model, const MachineOptions& options = {},
                              const Budget& budget = Budget());

}  // namespace misstep
