#include "misstep/spec/progression.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

using Debt = std::vector<Word>;
constexpr State kNotYet = kNone - 1;
constexpr std::size_t kMostRemembered = 200'000;  // pairs of a term and an event

void check_size(std::size_t alternatives) {
  if (alternatives <= Progression::kMaxAlternatives) return;
  throw OutOfBudget("the formula leaves more than " + grouped(Progression::kMaxAlternatives) +
                    " alternatives open at one step; write it as a conjunction of smaller rules");
}

/// Sorted, and without the alternatives that ask for more than another does.
Debt simplified(Debt debt) {
  std::ranges::sort(
      debt, [](const Word& a, const Word& b) { return a.size() != b.size() ? a.size() < b.size() : a < b; });
  Debt kept;
  for (Word& terms : debt) {
    const auto asks_less = [&](const Word& other) { return std::ranges::includes(terms, other); };
    if (std::ranges::none_of(kept, asks_less)) kept.push_back(std::move(terms));
    check_size(kept.size());
  }
  return kept;
}

Debt either(Debt a, const Debt& b) {
  a.insert(a.end(), b.begin(), b.end());
  return simplified(std::move(a));
}

Debt both(const Debt& a, const Debt& b) {
  check_size(a.size() * b.size() / 64);
  Debt product;
  for (const Word& left : a) {
    for (const Word& right : b)
      std::ranges::set_union(left, right, std::back_inserter(product.emplace_back()));
  }
  return simplified(std::move(product));
}

}  // namespace

Progression::Progression(const Formula& formula, Id root, const Names& events) : events_(events) {
  const Id whole = normal_form(formula, root, false);
  column_.assign(events.size(), static_cast<Id>(named_.size()));
  for (Id place = 0; place < named_.size(); ++place) column_[named_[place]] = place;
  add_state({{whole}});
}

Id Progression::term(Kind kind, Id left, Id right) {
  const Id id = term_numbers_.add(std::array{static_cast<Id>(kind), left, right});
  if (id < terms_.size()) return id;
  bool at_end =
      kind == Kind::kTrue || kind == Kind::kIsNot || kind == Kind::kWeakNext || kind == Kind::kRelease;
  if (kind == Kind::kAnd) at_end = terms_[left].holds_at_end && terms_[right].holds_at_end;
  if (kind == Kind::kOr) at_end = terms_[left].holds_at_end || terms_[right].holds_at_end;
  if ((kind == Kind::kIs || kind == Kind::kIsNot) && std::ranges::count(named_, left) == 0)
    named_.push_back(left);
  terms_.push_back({kind, left, right, at_end});
  return id;
}

Id Progression::normal_form(const Formula& formula, Id node, bool negated) {
  using Op = Formula::Op;
  if (const auto known = normal_forms_.find({node, negated}); known != normal_forms_.end())
    return known->second;
  const auto [op, first, second] = formula.nodes[node];
  const auto pick = [&](Kind plain, Kind dual) { return negated ? dual : plain; };
  if (op == Op::kTrue || op == Op::kFalse)
    return term((op == Op::kTrue) != negated ? Kind::kTrue : Kind::kFalse);
  if (op == Op::kEvent) return term(pick(Kind::kIs, Kind::kIsNot), first);

  const Id left = normal_form(formula, first, negated != (op == Op::kNot || op == Op::kImplies));
  const Id right = second == kNone ? kNone : normal_form(formula, second, negated);
  Id result = left;
  if (op == Op::kAnd) {
    result = term(pick(Kind::kAnd, Kind::kOr), left, right);
  } else if (op == Op::kOr || op == Op::kImplies) {
    result = term(pick(Kind::kOr, Kind::kAnd), left, right);
  } else if (op == Op::kNext) {
    result = term(pick(Kind::kNext, Kind::kWeakNext), left);
  } else if (op == Op::kUntil) {
    result = term(pick(Kind::kUntil, Kind::kRelease), left, right);
  } else if (op != Op::kNot) {
    result = (op == Op::kEventually) != negated ? term(Kind::kUntil, term(Kind::kTrue), left)
                                                : term(Kind::kRelease, term(Kind::kFalse), left);
  }
  return normal_forms_[{node, negated}] = result;
}

const Debt& Progression::progress(Id id, Id event) {
  if (const auto known = progressed_.find({id, event}); known != progressed_.end()) return known->second;
  const Term now = terms_[id];
  const auto verdict = [](bool holds) { return holds ? Debt{Word{}} : Debt{}; };
  const auto owe = [](Id owed) { return Debt{Word{owed}}; };
  Debt debt;
  switch (now.kind) {
    case Kind::kTrue:
    case Kind::kFalse:
      debt = verdict(now.kind == Kind::kTrue);
      break;
    case Kind::kIs:
    case Kind::kIsNot:
      debt = verdict((now.left == event) == (now.kind == Kind::kIs));
      break;
    case Kind::kAnd:
      debt = both(progress(now.left, event), progress(now.right, event));
      break;
    case Kind::kOr:
      debt = either(progress(now.left, event), progress(now.right, event));
      break;
    case Kind::kNext: {
      const Id truth = term(Kind::kTrue);
      debt = both(owe(now.left), owe(term(Kind::kUntil, truth, truth)));  // and the trace goes on
      break;
    }
    case Kind::kWeakNext: {
      const Id falsehood = term(Kind::kFalse);
      debt = either(owe(now.left), owe(term(Kind::kRelease, falsehood, falsehood)));  // or the trace ends
      break;
    }
    case Kind::kUntil:
      debt = either(both(progress(now.left, event), owe(id)), progress(now.right, event));
      break;
    case Kind::kRelease:
      debt = both(either(progress(now.left, event), owe(id)), progress(now.right, event));
      break;
  }
  return progressed_[{id, event}] = std::move(debt);
}

State Progression::add_state(const Debt& debt) {
  Word flat;
  bool may_end = false;
  for (const Word& terms : debt) {
    flat.insert(flat.end(), terms.begin(), terms.end());
    flat.push_back(kNone);
    may_end |= std::ranges::all_of(terms, [&](Id id) { return terms_[id].holds_at_end; });
  }
  const State state = states_.add(flat);
  if (state == accepting_.size()) {
    accepting_.push_back(may_end);
    next_.resize(next_.size() + named_.size() + 1, kNotYet);
  }
  return state;
}

State Progression::after(State state, Id event) {
  const std::size_t cell = std::size_t{state} * (named_.size() + 1) + column_[event];
  if (next_[cell] != kNotYet) return next_[cell];
  if (progressed_.size() > kMostRemembered) progressed_.clear();
  Debt debt;
  Debt alternative{Word{}};
  for (const Id id : states_[state]) {
    if (id == kNone) {
      debt = either(std::move(debt), std::exchange(alternative, {Word{}}));
    } else {
      alternative = both(alternative, progress(id, event));
    }
  }
  const State to = debt.empty() ? kNone : add_state(debt);
  return next_[cell] = to;
}

void Progression::moves(State state, std::vector<Move>& moves) {
  moves.clear();
  for (Id event = 0; event < events_.size(); ++event) {
    if (const State to = after(state, event); to != kNone) moves.push_back({event, to});
  }
}

}  // namespace misstep
