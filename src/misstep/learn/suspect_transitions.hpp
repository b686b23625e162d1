#pragma once

#include <vector>

#include "misstep/base/random.hpp"
#include "misstep/model/mealy.hpp"

namespace misstep {

/// By state, whether no input leaves it.
[[nodiscard]] std::vector<bool> sinks(const Mealy& machine);

/// Draws transitions of a hypothesis by how likely they are to hide a state. Most transitions of a protocol
/// refuse an input in the usual way. The suspect ones are unusual: few others have their input and output,
/// their output and target, or their source and target.
class SuspectTransitions {
 public:
  struct Suspect {
    State from;
    Input input;
    double weight;
  };

  SuspectTransitions() = default;
  /// Linear in the size of `hypothesis`, which is complete.
  SuspectTransitions(const Mealy& hypothesis, const AccessTree& access, const std::vector<bool>& sink);

  [[nodiscard]] Suspect draw(Random& random) const;

 private:
  Id inputs_ = 0;
  std::vector<double> total_{0};  // by transition: the weight of those before it
};

}  // namespace misstep
