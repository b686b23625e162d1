#include "misstep/suite/weaving/proof_tracker.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

bool is_lost(const Loom::Claim& claim) {
  return claim.on_any_word == RivalSets::kLost && claim.on_own_word == RivalSets::kLost;
}

}  // namespace

Loom::Loom(const Materials& materials, const AccessTree& cover, const Identifiers& identifiers,
           std::vector<Id> rank)
    : materials_(materials),
      machine_(materials.machine),
      rank_(std::move(rank)),
      debts_(debts_for(materials, identifiers)),
      ledger_(machine_, cover, materials.extra_states + 1, debt_counts()) {
  restart_sets();
}

// Each rival goes to the first word that separates it, but rather to one that the HSI suite applies to it.
std::vector<std::vector<Loom::Debt>> Loom::debts_for(const Materials& materials,
                                                     const Identifiers& identifiers) {
  const Mealy& machine = materials.machine;
  std::vector<std::vector<Debt>> all(machine.state_count());
  for (State state = 0; state < machine.state_count(); ++state) {
    std::vector<Debt>& debts = all[state];
    debts.resize(identifiers[state].size());
    for (const State rival : other_states(machine, state)) {
      Debt* chosen = nullptr;
      WordView separating;
      bool vouched = false;
      for (std::size_t at = 0; at < debts.size() && !vouched; ++at) {
        const WordView word = identifiers[state][at];
        const WordView prefix = word.first(separating_length(machine, state, rival, word));
        if (prefix.empty()) continue;
        vouched = std::ranges::any_of(materials.harmonised[rival],
                                      [&](const Word& own) { return is_prefix(prefix, own); });
        if (vouched || chosen == nullptr) std::tie(chosen, separating) = std::pair(&debts[at], prefix);
      }
      chosen->rivals.push_back(rival);
      if (!vouched) chosen->unvouched.push_back(rival);
      if (separating.size() > chosen->word.size()) chosen->word.assign(separating.begin(), separating.end());
    }
    std::erase_if(debts, [](const Debt& debt) { return debt.rivals.empty(); });
    for (Debt& debt : debts) debt.end = machine.after(state, debt.word);
  }
  return all;
}

std::vector<Id> Loom::debt_counts() const {
  std::vector<Id> counts;
  counts.reserve(debts_.size());
  for (const std::vector<Debt>& debts : debts_) counts.push_back(static_cast<Id>(debts.size()));
  return counts;
}

void Loom::restart_sets() {
  sets_.emplace(machine_);
  work_ += std::uint64_t{machine_.state_count()} * machine_.state_count() * 4;
  for (State state = 0; state < machine_.state_count(); ++state) {
    for (Debt& debt : debts_[state]) {
      debt.on_any_word = sets_->of(state, debt.rivals);
      debt.on_own_word = sets_->along(debt.word, state, debt.unvouched);
    }
  }
}

std::size_t Loom::replay(WordView word) {
  if (sets_->bytes() > materials_.effort.bytes_of_sets) restart_sets();
  highest_.assign(machine_.state_count(), 0);
  work_ += highest_.size() / 32;
  tip_.state = machine_.initial();
  tip_.starts.clear();
  tip_.claims.clear();
  std::size_t useful = 0;
  for (std::size_t at = 0; at < word.size(); ++at) {
    if (step(word[at])) useful = at + 1;
  }
  return useful;
}

bool Loom::step(Input input) {
  const Id owed = ledger_.total();
  const Id taken = rank(tip_.state, input);
  advance(tip_, input, [&](const Claim& claim) { ledger_.pay(claim.check, claim.debt); });
  highest_[tip_.state] = std::max(highest_[tip_.state], taken);
  return ledger_.total() < owed;
}

void Loom::settle(Id check) {
  while (ledger_.debts(check) != 0) ledger_.pay(check, std::countr_zero(ledger_.debts(check)));
}

float Loom::try_step(Tip& tip, Input input) {
  float worth = 0;
  advance(tip, input, [&](const Claim& claim) { worth += claim.worth; });
  return worth;
}

float Loom::try_word(const Tip& tip, WordView word) {
  float worth = 0;
  for (Claim claim : tip.claims) {
    State state = tip.state;
    for (std::size_t at = 0; at < word.size() && !is_lost(claim);
         state = machine_.move(state, word[at++]).to) {
      if (!shakes(claim, state, word[at])) continue;
      worth += claim.worth;
      break;
    }
  }
  return worth;
}

// A rival in the doubted state may be in its wrong copy. That gives the right outputs, but where it goes next
// is known only once the twin check is paid.
bool Loom::shakes(Claim& claim, State state, Input input) {
  ++work_;
  const bool blind = ledger_.debts(claim.first_twin + input) != 0 &&
                     machine_.move(claim.doubted, input).output == machine_.move(state, input).output;
  for (RivalSets::Set* const set : {&claim.on_any_word, &claim.on_own_word}) {
    if (*set == RivalSets::kLost) continue;
    *set = blind && sets_->holds(*set, claim.doubted) ? RivalSets::kLost : sets_->after(*set, input);
    if (*set == RivalSets::kShaken) return true;
  }
  return false;
}

template <class Pay>
void Loom::advance(Tip& tip, Input input, Pay&& pay) {
  ++work_;
  auto kept = tip.claims.begin();
  for (Claim& claim : tip.claims) {
    if (shakes(claim, tip.state, input)) {
      pay(claim);
    } else if (!is_lost(claim)) {
      *kept++ = claim;
    }
  }
  tip.claims.erase(kept, tip.claims.end());
  if (opens(tip.state, input)) tip.starts.push_back({{tip.state, 0}, tip.state});
  for (Start& start : tip.starts) {
    if (start.path.length == materials_.extra_states) raise_claims(tip, start, input);
    start.path = ledger_.then(start.path, input);
  }
  std::erase_if(tip.starts, [&](const Start& start) {
    return start.path.length > materials_.extra_states || ledger_.owed(start.path) == 0;
  });
  tip.state = machine_.move(tip.state, input).to;
}

void Loom::raise_claims(Tip& tip, const Start& start, Input input) const {
  const Id check = ledger_.then(start.path, input).number;
  for (std::uint32_t owed = ledger_.debts(check); owed != 0; owed &= owed - 1) {
    const Id number = std::countr_zero(owed);
    const Debt& debt = debts_[machine_.move(tip.state, input).to][number];
    const double worth = static_cast<double>(materials_.extra_states + 1 + debt.word.size()) +
                         materials_.detours.between(debt.end, start.from);
    tip.claims.push_back({check, number, check - input, tip.state, debt.on_any_word, debt.on_own_word,
                          static_cast<float>(worth)});
  }
}

}  // namespace misstep
