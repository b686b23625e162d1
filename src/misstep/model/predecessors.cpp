#include "misstep/model/predecessors.hpp"

#include <numeric>

namespace misstep {

Predecessors::Predecessors(const Mealy& machine) : first_(machine.state_count() + 2) {
  const auto for_each_transition = [&](auto&& visit) {
    for (Input input = 0; input < machine.input_count(); ++input) {
      for (State from = 0; from < machine.state_count(); ++from) {
        if (machine.move(from, input).defined()) visit(Arc{from, input}, machine.move(from, input).to);
      }
    }
  };
  for_each_transition([this](Arc /*arc*/, State to) { ++first_[to + 2]; });
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  arcs_.resize(first_.back());
  for_each_transition([this](Arc arc, State to) { arcs_[first_[to + 1]++] = arc; });
}

}  // namespace misstep
