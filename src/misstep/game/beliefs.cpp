#include "misstep/game/beliefs.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/model/word_set.hpp"

namespace misstep {

Beliefs::Beliefs(const Arena& arena, Tester tester, Id most, const Budget& budget)
    : arena_(arena), tester_(tester), explored_depth_(arena.explored_depth()) {
  sets_.add(std::array{Arena::kStart});
  Id depth = 0;
  for (Id belief = 0, layer_end = 1; belief < size(); ++belief) {
    if (belief == layer_end) {
      ++depth;
      layer_end = size();
    }
    if (belief == most) {
      explored_depth_ = std::min(explored_depth_, depth);
      break;
    }
    budget.check();
    require_memory(
        4 * (sets_.bytes() + choices_.size() * sizeof(Choice) + branches_.size() * sizeof(Strategy::Branch)),
        budget, "the sets of positions that the tester cannot tell apart");
    budget.progress([&] { return counted(belief, "set") + " of positions explored"; });
    for (Input input = 0; input < arena.input_count(); ++input) add_choice(belief, input);
  }
}

void Beliefs::add_choice(Id belief, Input input) {
  std::vector<std::pair<Output, Id>> reached;
  for (const Id position : positions(belief)) {
    for (const Arena::Outcome& outcome : arena_.outcomes(position, input)) {
      if (arena_.distance(outcome.to) == kNone) return;
      if (outcome.to != Arena::kWon) reached.emplace_back(seen(outcome), outcome.to);
    }
  }
  std::sort(reached.begin(), reached.end());
  reached.erase(std::unique(reached.begin(), reached.end()), reached.end());
  Choice choice{belief, input, branches_.size()};
  Word set;
  for (std::size_t at = 0; at < reached.size(); ++at) {
    set.push_back(reached[at].second);
    if (at + 1 < reached.size() && reached[at + 1].first == reached[at].first) continue;
    branches_.push_back({reached[at].first, sets_.add(set)});
    ++choice.branch_count;
    set.clear();
  }
  choices_.push_back(choice);
}

ArcsInto<Id> Beliefs::choices_into() const {
  return {size(), [&](const auto& add) {
            for (Id number = 0; number < choices_.size(); ++number) {
              for (const Strategy::Branch& branch : branches(choices_[number])) add(branch.to, number);
            }
          }};
}

Strategy::Node Beliefs::node_for(const Choice& choice,
                                 const std::function<Id(const Strategy::Branch&)>& next) const {
  Strategy::Node node{.input = arena_.strategy_input(choice.input)};
  for (const Strategy::Branch& branch : branches(choice)) node.lead(branch.output, next(branch));
  if (tester_ == Tester::kAdaptive)
    node.winning = arena_.winning_outputs(positions(choice.belief), choice.input);
  return node;
}

}  // namespace misstep
