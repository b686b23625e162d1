#pragma once

#include <cstdint>
#include <vector>

#include "misstep/model/mealy.hpp"

namespace misstep {

/// The checks that a woven suite still owes. A *check* is a path of a fixed length that starts with a
/// transition outside the state cover. It has a *debt* for each group of rivals of the state where it ends.
class OpenChecks {
 public:
  static constexpr Id kMostDebts = 32;  ///< of one check

  /// A state, and inputs after it as the digits of a number.
  struct Path {
    Id number = 0;
    Id length = 0;
  };

  /// `debts` is by state. `machine` must outlive this. With n states and k inputs, takes O(n k^length) space.
  OpenChecks(const Mealy& machine, const AccessTree& cover, Id length, const std::vector<Id>& debts);

  [[nodiscard]] Path then(Path path, Input input) const {
    return {path.number * machine_.input_count() + input, path.length + 1};
  }
  /// The debts of the checks that start with `path`.
  [[nodiscard]] Id owed(Path path) const { return owed_[path.length][path.number]; }
  /// A bit for each debt of a check.
  [[nodiscard]] std::uint32_t debts(Id check) const { return debts_[check]; }
  [[nodiscard]] Id total() const { return total_; }
  /// `debt` must be owed.
  void pay(Id check, Id debt);

 private:
  Id open(Path path, State end, const std::vector<Id>& debts);

  const Mealy& machine_;
  std::vector<std::vector<Id>> owed_;  // by length and number
  std::vector<std::uint32_t> debts_;
  Id total_ = 0;
};

}  // namespace misstep
