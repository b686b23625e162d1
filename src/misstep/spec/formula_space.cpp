#include "misstep/spec/formula_space.hpp"

#include <numeric>

namespace misstep {
namespace {

Word every_conjunct(const Formula& formula) {
  Word all(formula.conjuncts.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

}  // namespace

FormulaSpace::FormulaSpace(const Formula& formula) : FormulaSpace(formula, every_conjunct(formula)) {}

FormulaSpace::FormulaSpace(const Formula& formula, std::span<const Id> chosen) : events_(formula.events) {
  std::string other(kOtherEvent);
  while (events_.find(other) != kNone) other += '\'';
  events_.add(other);
  for (const Id conjunct : chosen) {
    parts_.push_back(std::make_unique<Progression>(formula, formula.conjuncts[conjunct].node, events_));
  }
}

void FormulaSpace::moves(State state, std::vector<Move>& moves) {
  moves.clear();
  Word next(parts_.size());
  // The other event comes first, so that ties favour it: an edit then names no event without a reason.
  for (Id place = 0; place < events_.size(); ++place) {
    const Id event = place == 0 ? other_event() : place - 1;
    const WordView now = states_[state];
    std::size_t part = 0;
    while (part < parts_.size() && (next[part] = parts_[part]->after(now[part], event)) != kNone) ++part;
    if (part == parts_.size()) moves.push_back({event, states_.add(next)});
  }
}

bool FormulaSpace::accepting(State state) {
  for (Id part = 0; part < parts_.size(); ++part) {
    if (!parts_[part]->accepting(states_[state][part])) return false;
  }
  return true;
}

std::size_t FormulaSpace::bytes() const {
  std::size_t total = states_.bytes();
  for (const auto& part : parts_) total += part->bytes();
  return total;
}

}  // namespace misstep
