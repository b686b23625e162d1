#pragma once

#include <span>
#include <vector>

#include "misstep/model/mealy.hpp"

namespace misstep {

/// The transitions that enter each state, ordered by input.
class Predecessors {
 public:
  struct Arc {
    State from;
    Input input;
  };

  explicit Predecessors(const Mealy& machine);

  [[nodiscard]] std::span<const Arc> of(State state) const {
    return std::span(arcs_).subspan(first_[state], first_[state + 1] - first_[state]);
  }

 private:
  std::vector<Id> first_;
  std::vector<Arc> arcs_;
};

}  // namespace misstep
