#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "misstep/machine/machine.hpp"
#include "misstep/model/edge_change.hpp"

namespace misstep {

/// One change to one arrow of a drawing. The `Mutants` that listed it gives its numbers their meaning, and
/// a part that is `kNone` stays as drawn.
struct Fault {
  Id arrow = kNone;  ///< from `Mutants::arrow_count` on, one that could be added; `kNone` for a state's fault
  Id to = kNone;
  Id output = kNone;
  Id edit = kNone;  ///< anything else: a guard, an assignment, the arrow's absence

  auto operator<=>(const Fault&) const = default;
  [[nodiscard]] int parts() const { return int{to != kNone} + int{output != kNone} + int{edit != kNone}; }
};

using Faults = std::vector<Fault>;
using FaultView = std::span<const Fault>;

/// A drawing, and all the machines that differ from it by some faults. None of them is laid out: they are
/// stepped on demand, over configurations that they share.
class Mutants {
 public:
  struct Step {
    Output output = kNone;  ///< in `outputs()`
    Id to = kNone;
    /// Nothing is said of this event here. The rest of the step is then what ignoring it would give.
    bool open = false;
    const Word* taken = nullptr;    ///< arrows, sorted
    const Word* bearing = nullptr;  ///< the arrows whose local faults can change the step, sorted
  };

  enum class Scope {
    kClaimed,  ///< the faults that a claim about one arrow speaks of
    kAll,      ///< also those that only a diagnosis considers
  };

  Mutants(const Mutants&) = delete;
  Mutants& operator=(const Mutants&) = delete;
  virtual ~Mutants() = default;

  [[nodiscard]] virtual Id arrow_count() const = 0;
  [[nodiscard]] virtual Id start(FaultView faults) = 0;
  /// Where two faults touch the same part of an arrow, the later one counts.
  [[nodiscard]] virtual Step step(FaultView faults, Id configuration, Input input) = 0;
  /// The innermost states of the drawing that are active.
  [[nodiscard]] virtual Word states(Id configuration) const = 0;

  /// The faults of `arrow` that change only steps on which it bears, but for those of its output.
  [[nodiscard]] virtual Faults local_faults(Id arrow, Scope scope) = 0;
  /// The faults that may change any step, or the start: those of guards, history and states.
  [[nodiscard]] virtual Faults global_faults() = 0;
  /// The faults of one output each that, added to `faults`, make this step answer `wanted`.
  [[nodiscard]] virtual Faults output_faults(FaultView faults, Id configuration, Input input,
                                             Output wanted) = 0;
  [[nodiscard]] virtual bool removes_arrow(const Fault& fault) const = 0;
  /// Whether it is of `Scope::kAll` only.
  [[nodiscard]] virtual bool is_unusual(const Fault& /*fault*/) const { return false; }
  [[nodiscard]] virtual bool can_be_drawn(const Fault& /*fault*/) const { return true; }
  [[nodiscard]] virtual EdgeChange change(const Fault& fault) const = 0;

  /// They begin with those that the constructor was given.
  [[nodiscard]] const Names& outputs() const { return outputs_; }
  Output output_named(std::string_view name) { return outputs_.add(name); }
  /// Whether two outputs, as far as they name states, name the same.
  [[nodiscard]] bool name_same_states(Output a, Output b) const;
  /// Steps so far, each worth about 10 ns: a measure of effort that is the same on every run.
  [[nodiscard]] std::uint64_t work() const { return work_; }

 protected:
  /// `options.undrawn` must be set.
  Mutants(MachineOptions options, Names outputs) : options_(options), outputs_(std::move(outputs)) {}

  [[nodiscard]] const MachineOptions& options() const { return options_; }
  /// The actions of an event that is not drawn.
  [[nodiscard]] std::string_view undrawn_actions() const;
  /// What a test sees of a step with these actions, which is empty if the drawing has none at all.
  [[nodiscard]] Output observed(std::string_view actions, std::string_view states, bool accepting);
  /// The actions that `output` shows, if outputs show any.
  [[nodiscard]] std::optional<std::string> actions_in(Output output) const;
  /// A sorted copy that lives as long as this.
  [[nodiscard]] const Word* arrow_set(Word arrows);
  void charge(std::uint64_t work) { work_ += work; }

 private:
  MachineOptions options_;
  Names outputs_;
  std::set<Word> arrow_sets_;
  std::uint64_t work_ = 0;
};

/// Whether each step takes one arrow and has just its actions: the model has no chart, or one without
/// nesting, actions of states, or events of its own.
[[nodiscard]] bool is_flat(const Model& drawn);

/// `drawn` has no modules, and must outlive them. `options.undrawn` must be set.
[[nodiscard]] std::unique_ptr<Mutants> mutants_of(const Model& drawn, const MachineOptions& options,
                                                  Names outputs);
/// The mutants of `machine.drawn()`, with the outputs of `machine.flat()`. `machine` must outlive them.
[[nodiscard]] std::unique_ptr<Mutants> mutants_of(const Machine& machine);

}  // namespace misstep
