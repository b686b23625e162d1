#include "misstep/sat/minimiser.hpp"

#include <algorithm>

namespace misstep::sat {

void Minimiser::add_cost(Literal literal, std::uint64_t price) { add_wish({-literal, price}); }

void Minimiser::add_wish(const Wish& wish) {
  if (wish.literal == kTrue) return;
  const auto [place, added] = places_.try_emplace(wish.literal, wishes_.size());
  if (added) {
    wishes_.push_back(wish);
  } else {
    wishes_[place->second].price += wish.price;
  }
}

// Solving under a core alone, in the other order, often yields a smaller one.
std::vector<Literal> Minimiser::shrunk(std::vector<Literal> core) {
  constexpr int kConflicts = 1000;
  while (core.size() > 1) {
    std::reverse(core.begin(), core.end());
    if (solver_->solve(core, kConflicts) != Answer::kUnsatisfiable) break;
    if (solver_->core().size() == core.size()) break;
    core = solver_->core();
  }
  return core;
}

void Minimiser::relax(const std::vector<Literal>& core) {
  std::uint64_t price = UINT64_MAX;
  for (const Literal literal : core) price = std::min(price, wishes_[places_[literal]].price);
  lower_bound_ += price;
  std::vector<Literal> broken;
  for (const Literal literal : core) {
    broken.push_back(-literal);
    wishes_[places_[literal]].price -= price;
    const Wish wish = wishes_[places_[literal]];
    if (wish.counter != nullptr) {
      add_wish({wish.counter->at_most(wish.bound + 1), price, wish.counter, wish.bound + 1});
    }
  }
  solver_->add(broken);
  Totalizer& counter = counters_.emplace_back(*solver_, broken);
  add_wish({counter.at_most(1), price, &counter, 1});
}

Answer Minimiser::solve(std::uint64_t most) {
  while (lower_bound_ <= most) {
    std::vector<Literal> assumptions;
    for (const Wish& wish : wishes_) {
      if (wish.price > 0) assumptions.push_back(wish.literal);
    }
    const Answer answer = solver_->solve(assumptions);
    if (answer != Answer::kUnsatisfiable) return answer;
    const std::vector<Literal> core = shrunk(solver_->core());
    if (core.empty()) break;
    relax(core);
  }
  return Answer::kUnsatisfiable;
}

}  // namespace misstep::sat
