#include "misstep/sat/minimiser.hpp"

#include <algorithm>
#include <utility>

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

// Tries a core without each half, then without each quarter, and so on. Small cores keep the counters small,
// which matters more than anything else here.
std::vector<Literal> Minimiser::shrunk(std::vector<Literal> core) {
  constexpr int kConflicts = 300;
  constexpr int kMostFailures = 32;
  int failures = 0;
  for (std::size_t chunk = core.size() / 2; chunk > 0; chunk = std::min(chunk, core.size()) / 2) {
    for (std::size_t first = 0; first < core.size() && failures < kMostFailures;) {
      std::vector<Literal> rest = core;
      rest.erase(rest.begin() + first, rest.begin() + std::min(first + chunk, core.size()));
      if (solver_->solve(rest, kConflicts) == Answer::kUnsatisfiable) {
        core = solver_->core();
      } else {
        first += chunk;
        ++failures;
      }
    }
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
    if (core_.empty()) {
      std::vector<Literal> assumptions;
      for (const Wish& wish : wishes_) {
        if (wish.price > 0) assumptions.push_back(wish.literal);
      }
      const Answer answer = solver_->solve(assumptions);
      if (answer != Answer::kUnsatisfiable) return answer;
      core_ = solver_->core();
    }
    const bool second_try = std::exchange(interrupted_, false);
    core_ = shrunk(std::move(core_));
    if (core_.empty()) break;
    interrupted_ = solver_->tired() && !second_try;
    if (interrupted_) return Answer::kUnknown;
    relax(std::exchange(core_, {}));
  }
  return Answer::kUnsatisfiable;
}

}  // namespace misstep::sat
