#include "misstep/spec/buchi.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include "misstep/base/word_table.hpp"

namespace misstep {
namespace {

constexpr std::size_t kMostChoices = 2000;

[[noreturn]] void too_large() {
  throw OutOfBudget("the formula's automaton is too large; write it as a conjunction of smaller rules");
}

/// A subformula or its negation: twice the node, plus one if negated.
using Claim = Id;

/// One way to honour claims at a letter.
struct Choice {
  Word next;  // sorted claims about the rest of the word
  std::uint64_t put_off = 0;

  [[nodiscard]] bool asks_no_more_than(const Choice& other) const {
    return (put_off & ~other.put_off) == 0 &&
           std::includes(other.next.begin(), other.next.end(), next.begin(), next.end());
  }
};
using Choices = std::vector<Choice>;

void offer(Choices& choices, Choice choice) {
  if (std::any_of(choices.begin(), choices.end(),
                  [&](const Choice& old) { return old.asks_no_more_than(choice); }))
    return;
  std::erase_if(choices, [&](const Choice& old) { return choice.asks_no_more_than(old); });
  choices.push_back(std::move(choice));
  if (choices.size() > kMostChoices) too_large();
}

Choices either(Choices a, const Choices& b) {
  for (const Choice& choice : b) offer(a, choice);
  return a;
}

Choices both(const Choices& a, const Choices& b) {
  if (a.size() * b.size() > 10 * kMostChoices) too_large();
  Choices product;
  for (const Choice& left : a) {
    for (const Choice& right : b) {
      Choice joined{.put_off = left.put_off | right.put_off};
      std::set_union(left.next.begin(), left.next.end(), right.next.begin(), right.next.end(),
                     std::back_inserter(joined.next));
      offer(product, std::move(joined));
    }
  }
  return product;
}

/// Unfolds claims by one step.
class Tableau {
 public:
  Tableau(const Formula& formula, std::span<const Word> letters) : formula_(formula), letters_(letters) {}

  const Choices& unfold(Id node, bool negated, Id letter) {
    const std::pair key(2 * node + Id{negated}, letter);
    const auto known = unfolded_.find(key);
    if (known != unfolded_.end()) return known->second;
    Choices choices = compute(node, negated, letter);
    return unfolded_[key] = std::move(choices);
  }

 private:
  static Choices truth(bool holds) { return Choices(holds ? 1 : 0); }

  /// The claim again at the next step, as a promise if it must not be put off for ever.
  Choices again(Claim claim, bool promise) {
    if (!promise) return {{{claim}}};
    const std::size_t bit = promises_.emplace(claim, promises_.size()).first->second;
    if (bit == 64) too_large();
    return {{{claim}, std::uint64_t{1} << bit}};
  }

  Choices compute(Id node, bool negated, Id letter) {
    using Op = Formula::Op;
    const Formula::Node& parts = formula_.nodes[node];
    const Claim claim = 2 * node + Id{negated};
    const auto left = [&]() -> const Choices& { return unfold(parts.left, negated, letter); };
    const auto right = [&]() -> const Choices& { return unfold(parts.right, negated, letter); };
    // Under a negation, "and" and "or" change places.
    const auto all = [&](const Choices& a, const Choices& b) { return negated ? either(a, b) : both(a, b); };
    const auto any = [&](const Choices& a, const Choices& b) { return negated ? both(a, b) : either(a, b); };
    switch (parts.op) {
      case Op::kTrue:
        return truth(!negated);
      case Op::kFalse:
        return truth(negated);
      case Op::kEvent:
        return truth(std::binary_search(letters_[letter].begin(), letters_[letter].end(), parts.left) !=
                     negated);
      case Op::kNot:
        return unfold(parts.left, !negated, letter);
      case Op::kAnd:
        return all(left(), right());
      case Op::kOr:
        return any(left(), right());
      case Op::kImplies:
        return any(unfold(parts.left, !negated, letter), right());
      case Op::kNext:
        return again(2 * parts.left + Id{negated}, false);
      case Op::kEventually:
        return any(left(), again(claim, !negated));
      case Op::kAlways:
        return all(left(), again(claim, negated));
      case Op::kUntil:
        return any(right(), all(left(), again(claim, !negated)));
    }
    return {};
  }

  const Formula& formula_;
  std::span<const Word> letters_;
  std::map<std::pair<Claim, Id>, Choices> unfolded_;
  std::map<Claim, std::size_t> promises_;
};

}  // namespace

Buchi::Buchi(const Formula& formula, Id root, bool negated, std::span<const Word> letters,
             std::size_t max_arcs, const Budget& budget) {
  for (Id letter = 0; letter < letters.size(); ++letter) letters_.add(std::to_string(letter));
  Tableau tableau(formula, letters);
  WordTable states;
  states.add(Word{2 * root + Id{negated}});
  for (State from = 0; from < states.size(); ++from) {
    const Word claims(states[from].begin(), states[from].end());
    for (Id letter = 0; letter < letters.size(); ++letter) {
      budget.check();
      Choices choices(1);
      for (const Claim claim : claims)
        choices = both(choices, tableau.unfold(claim / 2, claim % 2 == 1, letter));
      for (const Choice& choice : choices)
        arcs_.push_back({from, states.add(choice.next), letter, choice.put_off});
      if (arcs_.size() > max_arcs) too_large();
    }
  }
  live_ = reaches_fair_cycle(states.size(), arcs_);
  std::erase_if(arcs_, [&](const FairArc& arc) { return !live_[arc.to]; });
}

std::span<const FairArc> Buchi::arcs(State from, Id letter) const {
  const auto before = [](const FairArc& a, const FairArc& b) {
    return std::pair(a.from, a.label) < std::pair(b.from, b.label);
  };
  const auto [first, last] =
      std::equal_range(arcs_.begin(), arcs_.end(), FairArc{.from = from, .label = letter}, before);
  return {first, last};
}

void Buchi::moves(State state, std::vector<Move>& moves) {
  moves.clear();
  for (Id letter = 0; letter < letters_.size(); ++letter) {
    for (const FairArc& arc : arcs(state, letter)) moves.push_back({letter, arc.to});
  }
}

}  // namespace misstep
