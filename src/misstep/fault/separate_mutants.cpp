#include "misstep/fault/separate_mutants.hpp"

#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include "misstep/base/word_table.hpp"

namespace misstep {

std::optional<Word> separate_mutants(Mutants& mutants, FaultView a, FaultView b, const Mealy& model,
                                     const Budget& budget) {
  const std::size_t most = 50'000 + std::size_t{4} * model.state_count();
  WordTable places;  // a state of the model, and a configuration of each mutant
  places.add(std::array{model.initial(), mutants.start(a), mutants.start(b)});
  std::vector<std::pair<Id, Input>> before(1);
  const auto word_with = [&](Id at, Input input) {
    Word word{input};
    for (; at != 0; at = before[at].first) word.push_back(before[at].second);
    return Word(word.rbegin(), word.rend());
  };
  std::optional<Word> open_in_one;
  for (Id at = 0; at < places.size() && at < most; ++at) {
    budget.check();
    for (Input input = 0; input < model.input_count(); ++input) {
      const State to = model.move(places[at][0], input).to;
      if (to == kNone) continue;
      const Mutants::Step first = mutants.step(a, places[at][1], input);
      const Mutants::Step second = mutants.step(b, places[at][2], input);
      if (first.output != second.output) return word_with(at, input);
      if (first.open != second.open && !open_in_one) open_in_one = word_with(at, input);
      if (places.add(std::array{to, first.to, second.to}) == before.size()) before.emplace_back(at, input);
    }
  }
  return open_in_one;
}

}  // namespace misstep
