#pragma once

#include <cstdint>
#include <optional>

#include "misstep/model/mealy.hpp"

namespace misstep {

/// What a preset experiment is for.
enum class Aim {
  kDistinguish,  ///< the outputs tell the state at the start
  kHome,         ///< the outputs tell the state at the end
  kSynchronise,  ///< the state at the end is the same from every start
};

/// The states that a machine may be in after some inputs from an unknown state, in groups that have given
/// the same outputs. Each group is sorted and ended by `kNone`, and the groups are sorted and distinct, so
/// equal uncertainties are equal words.
using Uncertainty = Word;

/// The steps of preset experiments on one machine.
class UncertaintySteps {
 public:
  /// Keeps a reference to `machine`.
  UncertaintySteps(const Mealy& machine, Aim aim);

  /// Before any input, if the machine may be in these `states`, which are sorted.
  [[nodiscard]] static Uncertainty among(WordView states);
  [[nodiscard]] Uncertainty at_start() const;
  /// Nothing if a state in doubt leaves `input` open, or if the aim is lost by merging two states.
  [[nodiscard]] std::optional<Uncertainty> after(WordView uncertainty, Input input) const;

  /// The pairs of states that share a group. The aim is met when there are none.
  [[nodiscard]] static std::uint64_t pairs(WordView uncertainty);

 private:
  const Mealy& machine_;
  Aim aim_;
  bool complete_;  // so that a group of one state can be forgotten
};

}  // namespace misstep
