#include "misstep/game/almost_sure_win.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "misstep/model/word_set.hpp"

namespace misstep {
namespace {

/// A guess is a belief with one of its positions: the one that play is really in. Guess 0 is the won game.
class AlmostSureSolver {
 public:
  AlmostSureSolver(const Beliefs& beliefs, const Budget& budget)
      : beliefs_(beliefs),
        budget_(budget),
        alive_(beliefs.size(), true),
        usable_(beliefs.choices().size(), true) {
    for (Id belief = 0; belief < beliefs.size(); ++belief) {
      first_guess_.push_back(first_guess_.back() + beliefs.positions(belief).size());
    }
  }

  std::optional<Strategy> solve() {
    const ArcsInto<Arc> arcs = arcs_between_guesses();
    const ArcsInto<Id> into = beliefs_.choices_into();
    for (const Beliefs::Choice& choice : beliefs_.choices()) ++usable_count_[choice.belief];
    do {
      budget_.check();
      make_plans(arcs);
    } while (prune(into) && alive_[0]);
    if (!alive_[0]) return std::nullopt;
    return play_in_rounds();
  }

 private:
  static constexpr Id kWonGuess = 0;

  struct Arc {
    Id guess = kNone;
    Id choice = kNone;
  };
  struct Plan {
    Id steps = kNone;  // to a win, if the system helps
    Id choice = kNone;
  };

  [[nodiscard]] Id guess_of(Id belief, Id position) const {
    const WordView set = beliefs_.positions(belief);
    return first_guess_[belief] + (std::lower_bound(set.begin(), set.end(), position) - set.begin());
  }

  [[nodiscard]] std::span<const Arena::Outcome> outcomes(const Beliefs::Choice& choice, Id guess) const {
    const Id position = beliefs_.positions(choice.belief)[guess - first_guess_[choice.belief]];
    return beliefs_.arena().outcomes(position, choice.input);
  }

  [[nodiscard]] Id guess_after(const Beliefs::Choice& choice, const Arena::Outcome& outcome) const {
    if (outcome.to == Arena::kWon) return kWonGuess;
    const std::span<const Strategy::Branch> branches = beliefs_.branches(choice);
    const auto branch = std::partition_point(
        branches.begin(), branches.end(),
        [&](const Strategy::Branch& other) { return other.output < beliefs_.seen(outcome); });
    return guess_of(branch->to, outcome.to);
  }

  [[nodiscard]] ArcsInto<Arc> arcs_between_guesses() const {
    return {first_guess_.back(), [&](const auto& add) {
              std::size_t arcs = 0;
              for (Id number = 0; number < beliefs_.choices().size(); ++number) {
                budget_.check();
                require_memory(3 * arcs * sizeof(Arc), budget_, "the moves between sets of positions");
                const Beliefs::Choice& choice = beliefs_.choices()[number];
                for (Id guess = first_guess_[choice.belief]; guess < first_guess_[choice.belief + 1];
                     ++guess) {
                  arcs += outcomes(choice, guess).size();
                  for (const Arena::Outcome& outcome : outcomes(choice, guess)) {
                    add(guess_after(choice, outcome), Arc{guess, number});
                  }
                }
              }
            }};
  }

  void make_plans(const ArcsInto<Arc>& arcs) {
    plans_.assign(first_guess_.back(), {});
    plans_[kWonGuess].steps = 0;
    std::vector<Id> queue{kWonGuess};
    for (std::size_t at = 0; at < queue.size(); ++at) {
      for (const Arc& arc : arcs.of(queue[at])) {
        if (!usable_[arc.choice] || plans_[arc.guess].steps != kNone) continue;
        plans_[arc.guess] = {plans_[queue[at]].steps + 1, arc.choice};
        queue.push_back(arc.guess);
      }
    }
  }

  /// Drops the beliefs that hold a guess without a plan, the choices that risk them, and the beliefs that
  /// are left without a choice. Says whether there were any.
  bool prune(const ArcsInto<Id>& into) {
    std::vector<Id> dropped;
    const auto drop = [&](Id belief) {
      if (alive_[belief]) dropped.push_back(belief);
      alive_[belief] = false;
    };
    for (Id belief = 0; belief < beliefs_.size(); ++belief) {
      for (Id guess = first_guess_[belief]; guess < first_guess_[belief + 1]; ++guess) {
        if (plans_[guess].steps == kNone) drop(belief);
      }
    }
    for (std::size_t at = 0; at < dropped.size(); ++at) {
      for (const Id choice : into.of(dropped[at])) {
        if (!usable_[choice]) continue;
        usable_[choice] = false;
        const Id belief = beliefs_.choices()[choice].belief;
        if (--usable_count_[belief] == 0) drop(belief);
      }
    }
    return !dropped.empty();
  }

  /// The guesses that are still owed their chance after `branch`. One has had it if it could have won, and
  /// so has `pursued` if the system left its plan. When none is left, a new round starts.
  [[nodiscard]] Word owed_after(WordView owed, Id pursued, const Strategy::Branch& branch) const {
    const Beliefs::Choice& choice = beliefs_.choices()[plans_[pursued].choice];
    Word next;
    for (const Id guess : owed) {
      Id nearest = kNone;
      for (const Arena::Outcome& outcome : outcomes(choice, guess)) {
        if (outcome.to != Arena::kWon && beliefs_.seen(outcome) != branch.output) continue;
        const Id after = guess_after(choice, outcome);
        if (nearest == kNone || plans_[after].steps < plans_[nearest].steps) nearest = after;
      }
      if (nearest == kNone || nearest == kWonGuess) continue;
      if (guess != pursued || plans_[nearest].steps < plans_[guess].steps) next.push_back(nearest);
    }
    std::sort(next.begin(), next.end());
    next.erase(std::unique(next.begin(), next.end()), next.end());
    return next.empty() ? guesses_of(branch.to) : next;
  }

  [[nodiscard]] Word guesses_of(Id belief) const {
    Word guesses(beliefs_.positions(belief).size());
    std::iota(guesses.begin(), guesses.end(), first_guess_[belief]);
    return guesses;
  }

  /// A node of the strategy is a set of owed guesses. It pursues the one that is nearest to a win.
  [[nodiscard]] Strategy play_in_rounds() const {
    Strategy strategy;
    WordTable memories;
    memories.add(guesses_of(0));
    for (Id memory = 0; memory < memories.size(); ++memory) {
      budget_.check();
      require_memory(4 * (memories.bytes() + strategy.nodes.size() * sizeof(Strategy::Node)), budget_,
                     "the strategy");
      const Word owed(memories[memory].begin(), memories[memory].end());
      const Id pursued = *std::min_element(owed.begin(), owed.end(),
                                           [&](Id a, Id b) { return plans_[a].steps < plans_[b].steps; });
      strategy.nodes.push_back(beliefs_.node_for(
          beliefs_.choices()[plans_[pursued].choice],
          [&](const Strategy::Branch& branch) { return memories.add(owed_after(owed, pursued, branch)); }));
    }
    return strategy;
  }

  const Beliefs& beliefs_;
  const Budget& budget_;
  std::vector<Id> first_guess_{1};  // by belief
  std::vector<bool> alive_;         // by belief
  std::vector<bool> usable_;        // by choice
  std::vector<Id> usable_count_ = std::vector<Id>(beliefs_.size());
  std::vector<Plan> plans_;  // by guess
};

}  // namespace

std::optional<Strategy> almost_sure_win(const Beliefs& beliefs, const Budget& budget) {
  return AlmostSureSolver(beliefs, budget).solve();
}

}  // namespace misstep
