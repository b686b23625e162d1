#include "misstep/suite/weaving/proof_tracker.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

bool is_lost(const ProofTracker::Pending& pending) {
  return pending.on_any_word == RivalSets::kLost && pending.on_own_word == RivalSets::kLost;
}

}  // namespace

ProofTracker::ProofTracker(const SearchContext& context, const AccessTree& cover,
                           const Identifiers& identifiers, std::vector<Id> rank)
    : context_(context),
      machine_(context.machine),
      rank_(std::move(rank)),
      debts_(debts_for(context, identifiers)),
      open_checks_(machine_, cover, context.extra_states + 1, debt_counts()) {
  restart_sets();
}

// Each rival goes to the first word that separates it, but rather to one that the HSI suite applies to it.
std::vector<std::vector<ProofTracker::Debt>> ProofTracker::debts_for(const SearchContext& context,
                                                                     const Identifiers& identifiers) {
  const Mealy& machine = context.machine;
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
        vouched = std::ranges::any_of(context.harmonised[rival],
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

std::vector<Id> ProofTracker::debt_counts() const {
  std::vector<Id> counts;
  counts.reserve(debts_.size());
  for (const std::vector<Debt>& debts : debts_) counts.push_back(static_cast<Id>(debts.size()));
  return counts;
}

void ProofTracker::restart_sets() {
  sets_.emplace(machine_);
  work_ += std::uint64_t{machine_.state_count()} * machine_.state_count() * 4;
  for (State state = 0; state < machine_.state_count(); ++state) {
    for (Debt& debt : debts_[state]) {
      debt.on_any_word = sets_->of(state, debt.rivals);
      debt.on_own_word = sets_->along(debt.word, state, debt.unvouched);
    }
  }
}

std::size_t ProofTracker::replay(WordView word) {
  if (sets_->bytes() > context_.effort.bytes_of_sets) restart_sets();
  highest_.assign(machine_.state_count(), 0);
  work_ += highest_.size() / 32;
  tip_.state = machine_.initial();
  tip_.starts.clear();
  tip_.pending.clear();
  std::size_t useful = 0;
  for (std::size_t at = 0; at < word.size(); ++at) {
    if (step(word[at])) useful = at + 1;
  }
  return useful;
}

bool ProofTracker::step(Input input) {
  const Id owed = open_checks_.total();
  const Id taken = rank(tip_.state, input);
  advance(tip_, input, [&](const Pending& pending) { open_checks_.pay(pending.check, pending.debt); });
  highest_[tip_.state] = std::max(highest_[tip_.state], taken);
  return open_checks_.total() < owed;
}

void ProofTracker::settle(Id check) {
  while (open_checks_.debts(check) != 0) open_checks_.pay(check, std::countr_zero(open_checks_.debts(check)));
}

float ProofTracker::try_step(Tip& tip, Input input) {
  float worth = 0;
  advance(tip, input, [&](const Pending& pending) { worth += pending.worth; });
  return worth;
}

float ProofTracker::try_word(const Tip& tip, WordView word) {
  float worth = 0;
  for (Pending pending : tip.pending) {
    State state = tip.state;
    for (std::size_t at = 0; at < word.size() && !is_lost(pending);
         state = machine_.move(state, word[at++]).to) {
      if (!shakes(pending, state, word[at])) continue;
      worth += pending.worth;
      break;
    }
  }
  return worth;
}

// A rival in the doubted state may be in its wrong copy. That gives the right outputs, but where it goes next
// is known only once the twin check is paid.
bool ProofTracker::shakes(Pending& pending, State state, Input input) {
  ++work_;
  const bool blind = open_checks_.debts(pending.first_twin + input) != 0 &&
                     machine_.move(pending.doubted, input).output == machine_.move(state, input).output;
  for (RivalSets::Set* const set : {&pending.on_any_word, &pending.on_own_word}) {
    if (*set == RivalSets::kLost) continue;
    *set = blind && sets_->holds(*set, pending.doubted) ? RivalSets::kLost : sets_->after(*set, input);
    if (*set == RivalSets::kShaken) return true;
  }
  return false;
}

template <class Pay>
void ProofTracker::advance(Tip& tip, Input input, Pay&& pay) {
  ++work_;
  auto kept = tip.pending.begin();
  for (Pending& pending : tip.pending) {
    if (shakes(pending, tip.state, input)) {
      pay(pending);
    } else if (!is_lost(pending)) {
      *kept++ = pending;
    }
  }
  tip.pending.erase(kept, tip.pending.end());
  if (opens(tip.state, input)) tip.starts.push_back({{tip.state, 0}, tip.state});
  for (Start& start : tip.starts) {
    if (start.path.length == context_.extra_states) add_pending(tip, start, input);
    start.path = open_checks_.then(start.path, input);
  }
  std::erase_if(tip.starts, [&](const Start& start) {
    return start.path.length > context_.extra_states || open_checks_.owed(start.path) == 0;
  });
  tip.state = machine_.move(tip.state, input).to;
}

void ProofTracker::add_pending(Tip& tip, const Start& start, Input input) const {
  const Id check = open_checks_.then(start.path, input).number;
  for (std::uint32_t owed = open_checks_.debts(check); owed != 0; owed &= owed - 1) {
    const Id number = std::countr_zero(owed);
    const Debt& debt = debts_[machine_.move(tip.state, input).to][number];
    const double worth = static_cast<double>(context_.extra_states + 1 + debt.word.size()) +
                         context_.detours.between(debt.end, start.from);
    tip.pending.push_back({check, number, check - input, tip.state, debt.on_any_word, debt.on_own_word,
                           static_cast<float>(worth)});
  }
}

}  // namespace misstep
