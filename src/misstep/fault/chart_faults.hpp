#pragma once

#include <deque>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "misstep/fault/guard_shifts.hpp"
#include "misstep/fault/mutants.hpp"
#include "misstep/statechart/chart_change.hpp"

namespace misstep {

/// The faults of a statechart, and what their numbers mean. It runs nothing.
class ChartFaults {
 public:
  /// What an arrow gives, in place of its drawn outputs.
  struct Outputs {
    std::vector<std::string> own;
    std::vector<std::string> skipped;  ///< see `ChartChange::skipped`

    auto operator<=>(const Outputs&) const = default;
  };

  /// `chart` must outlive this. `first_arrows` are those that it takes as it starts.
  ChartFaults(const Statechart& chart, Word first_arrows);

  [[nodiscard]] Id arrow_count() const { return static_cast<Id>(chart_.arrows.size()); }
  /// The number of the arrow that could be added to `node` for `input`; `kNone` if no arrow could say it.
  [[nodiscard]] Id addition(Id node, Input input) const;

  /// As in `Mutants`.
  [[nodiscard]] Faults local(Id arrow, Mutants::Scope scope);
  [[nodiscard]] const Faults& global() const { return global_; }
  [[nodiscard]] bool is_global(const Fault& fault) const;
  [[nodiscard]] bool is_unusual(const Fault& fault) const {
    return fault.edit != kNone && edits_[fault.edit].unusual;
  }
  [[nodiscard]] bool removes_arrow(const Fault& fault) const;

  [[nodiscard]] Fault with_outputs(Id arrow, const Outputs& outputs);
  /// `kind` is `kEntry` or `kExit`.
  [[nodiscard]] Fault with_outputs(ChartChange::Kind kind, Id node, const std::vector<std::string>& outputs);
  [[nodiscard]] const Outputs& outputs(const Fault& fault) const { return *outputs_[fault.output]; }

  [[nodiscard]] ChartChange change(const Fault& fault) const;
  /// The model's `declarations` after `fault`, or nothing if they stay.
  [[nodiscard]] std::string declarations_after(const Fault& fault, const std::string& declarations) const;

 private:
  struct Edit {
    ChartChange change;
    bool global = false;
    bool unusual = false;
    GuardShift shift;
  };

  [[nodiscard]] ChartChange unchanged(Id arrow) const;
  [[nodiscard]] Fault add_edit(ChartChange change, bool global);
  [[nodiscard]] Faults copies_as(Id addition);
  [[nodiscard]] Faults edits_of(Id arrow, Mutants::Scope scope);
  [[nodiscard]] Faults targets_of(Id arrow) const;
  void list_guard_faults();
  void list_state_faults();

  const Statechart& chart_;
  Word first_arrows_;
  Statechart::Actions assignments_;
  std::deque<Edit> edits_;
  std::map<std::pair<Id, Mutants::Scope>, Faults> edits_by_arrow_;
  std::map<std::tuple<ChartChange::Kind, Id, std::vector<std::string>>, Fault> state_outputs_;
  std::map<Outputs, Id> output_numbers_;
  std::vector<const Outputs*> outputs_;
  Faults global_;
};

}  // namespace misstep
