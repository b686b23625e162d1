#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "misstep/suite/search_context.hpp"
#include "misstep/suite/weaving/open_checks.hpp"
#include "misstep/suite/weaving/rival_sets.hpp"

namespace misstep {

/// Follows a test input by input, and closes the open checks that it proves. This is the whole proof of a
/// woven suite, which is complete once nothing is owed: docs/theory/complete-suites.md has the argument. The
/// suite must also hold the HSI suite for one extra state less, with `SearchContext::harmonised`.
class ProofTracker {
 public:
  /// A path that the test has just taken, and that will count as a check when it is long enough.
  struct Start {
    OpenChecks::Path path;
    State from = kNone;
  };
  /// A debt that the test pays if it shakes off the rivals.
  struct Pending {
    Id check = 0;
    Id debt = 0;
    Id first_twin = 0;  ///< the checks that differ from this only in the last input are numbered from here
    State doubted = kNone;  ///< the state before that input: a system may have a wrong copy of it
    RivalSets::Set on_any_word = RivalSets::kLost;
    RivalSets::Set on_own_word = RivalSets::kLost;  ///< only the rivals that the HSI suite does not vouch for
    float worth = 0;                                ///< about what it would cost on its own
  };
  /// The end of a test.
  struct Tip {
    State state = kNone;
    std::vector<Start> starts;
    std::vector<Pending> pending;
  };

  /// `identifiers` decide the debts, at most `OpenChecks::kMostDebts` words each. `rank` is by transition: 0
  /// in the cover, and else different for those with one target. There must be an extra state, and two
  /// states. The references must outlive this.
  ProofTracker(const SearchContext& context, const AccessTree& cover, const Identifiers& identifiers,
               std::vector<Id> rank);

  [[nodiscard]] const OpenChecks& open_checks() const { return open_checks_; }
  [[nodiscard]] const Tip& tip() const { return tip_; }
  [[nodiscard]] std::uint64_t work() const { return work_; }

  /// Starts a test with `word`. Returns how many of its inputs it takes to pay all that it pays.
  std::size_t replay(WordView word);
  /// Makes it longer, and returns whether that pays a debt.
  bool step(Input input);
  /// Pays all debts of a check. The caller has tests that apply the harmonised identifier after it, reached
  /// by the cover.
  void settle(Id check);

  /// Whether checks can start with this transition, and are owed.
  [[nodiscard]] bool opens(State from, Input input) const {
    const Id transition = from * machine_.input_count() + input;
    return open_checks_.owed({transition, 1}) > 0 &&
           rank_[transition] > highest_[machine_.move(from, input).to];
  }
  [[nodiscard]] Id rank(State from, Input input) const {
    return rank_[from * machine_.input_count() + input];
  }
  /// The highest rank among the transitions into `state` that the test has taken.
  [[nodiscard]] Id highest(State state) const { return highest_[state]; }

  /// Moves a copy of the tip, and returns the worth of what that would pay. A forecast, and no proof.
  float try_step(Tip& tip, Input input);
  /// The same for a word, leaving out the debts of the checks that it would end itself.
  [[nodiscard]] float try_word(const Tip& tip, WordView word);

 private:
  // A group of rivals, and the word that separates them from the state.
  struct Debt {
    std::vector<State> rivals;
    std::vector<State> unvouched;
    Word word;
    State end = kNone;
    RivalSets::Set on_any_word = RivalSets::kLost;
    RivalSets::Set on_own_word = RivalSets::kLost;
  };

  static std::vector<std::vector<Debt>> debts_for(const SearchContext& context,
                                                  const Identifiers& identifiers);
  [[nodiscard]] std::vector<Id> debt_counts() const;
  void restart_sets();
  bool shakes(Pending& pending, State state, Input input);
  template <class Pay>
  void advance(Tip& tip, Input input, Pay&& pay);
  void add_pending(Tip& tip, const Start& start, Input input) const;

  const SearchContext& context_;
  const Mealy& machine_;
  std::vector<Id> rank_;
  std::vector<std::vector<Debt>> debts_;  // by state
  OpenChecks open_checks_;
  std::optional<RivalSets> sets_;
  std::vector<Id> highest_;
  Tip tip_;
  std::uint64_t work_ = 0;
};

}  // namespace misstep
