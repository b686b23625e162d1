#include "misstep/suite/search_context.hpp"

namespace misstep {

std::vector<bool> taken_by_identifiers(const SearchContext& context) {
  const Mealy& machine = context.machine;
  std::vector<bool> taken(std::size_t{machine.state_count()} * machine.input_count());
  for (State state = 0; state < machine.state_count(); ++state) {
    for (const Word& word : context.choices[state].front()) {
      State at = state;
      for (const Input input : word) {
        taken[std::size_t{at} * machine.input_count() + input] = true;
        at = machine.move(at, input).to;
      }
    }
  }
  return taken;
}

}  // namespace misstep
