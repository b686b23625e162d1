#pragma once

#include <cstdint>
#include <limits>
#include <unordered_map>
#include <utility>
#include <vector>

#include "misstep/fault/claim.hpp"
#include "misstep/fault/killing_word.hpp"

namespace misstep {

/// Writes tests that kill every mutant that a defined word can kill, each as surely as any word does.
///
/// A greedy search. It takes a shortest word for one live mutant, follows all the others along it, and goes
/// on from the end of the test for as long as that is cheaper than a reset. A mutant is followed only from
/// where its arrow is taken until it is killed or back in step, so most cost a few steps. Once a third of the
/// work that it may do is done, it is content with `kIfIgnored`, and gives up a search sooner.
class KillingTests {
 public:
  struct Limits {
    double inputs = std::numeric_limits<double>::infinity();
    double work = std::numeric_limits<double>::infinity();  ///< as `Mutants::work` counts it
  };

  /// `runs` and `budget` must outlive this. Whatever is called may throw `OutOfBudget`.
  KillingTests(const DefinedRuns& runs, double reset_cost, const Budget& budget);

  /// Starts afresh with the mutants of a claim below `kComplete`, and credits them to the `given` tests.
  /// Then writes what tests they still need. Returns false if it passes a limit, given tests included.
  [[nodiscard]] bool write(ClaimKind kind, const std::vector<Word>& given, const Limits& limits);

  /// After `write` has returned true. None is given, and one may be a prefix of another.
  [[nodiscard]] const std::vector<Word>& tests() const { return tests_; }
  [[nodiscard]] MutantCounts counts() const;
  /// How many arrows of the drawing some run takes.
  [[nodiscard]] Id arrows_taken() const;

 private:
  struct Target {
    Mutation mutation;
    Id left_in = kNone;   // the test that no longer follows it, or follows it in `following_`
    Id tried_in = kNone;  // the test that it was last found too far from
    Id length = kNone;    // of its word after a reset, once that is known
    Kill killed = Kill::kNo;
    Kill possible = Kill::kSurely;
    bool global = false;
    bool undecided = false;

    [[nodiscard]] bool is_live() const { return killed < possible; }
    [[nodiscard]] Id trigger() const {
      return mutation.after != kNone ? mutation.after : mutation.fault.arrow;
    }
  };

  // The steps on which an arrow bears, and the mutants that can first part from the right runs there.
  struct Trigger {
    State state = kNone;  // of the first such step
    Input input = kNone;
    bool alone = true;
    bool wanted = false;  // the arrow is taken, or would be added to a step that takes none
    std::vector<Id> targets;
  };

  // The shortest ways to the steps on which an arrow bears, over steps on which it does not.
  struct Approaches {
    std::vector<std::pair<State, Input>> before;  // by state; the input is `kNone` if no such way leads there
    std::vector<KillingWords::Source> steps;
  };

  struct Followed {
    Id target;
    MutantPlace place;
  };

  [[nodiscard]] double work_done() const;
  [[nodiscard]] bool is_in_haste() const { return work_done() > limits_.work / 3; }
  [[nodiscard]] bool is_over_limits() const;
  bool list_targets(ClaimKind kind);
  void add_targets(Id arrow, Id after, const Faults& faults);
  [[nodiscard]] std::vector<std::pair<Id, Id>> arrows_in_a_row() const;

  void begin_test();
  void take(Input input);
  void take(Id target, WordView word);
  [[nodiscard]] const Approaches& approaches(Id arrow);
  [[nodiscard]] KillingWords::Found search_after_reset(const Target& target);
  [[nodiscard]] Word word_after_reset(Id target);
  [[nodiscard]] bool needs_test(Id target);
  bool go_on_for(Id target, WordView way, const KillingWords::Source& source);
  bool go_on_for_followed();
  bool go_on_for_nearest();

  const DefinedRuns& runs_;
  const Mealy& table_;
  double reset_cost_;
  const Budget& budget_;
  AccessTree access_;
  KillingWords words_;
  std::unordered_map<Id, Trigger> triggers_;  // by arrow
  Word arrows_;                               // the wanted ones, nearest first

  std::unordered_map<Id, Approaches> approaches_;  // by arrow; forgotten when they are many

  Limits limits_;
  std::uint64_t work_at_start_ = 0;
  std::uint64_t work_ = 0;
  double inputs_ = 0;
  std::vector<Target> targets_;
  std::vector<Id> global_targets_;
  std::vector<Word> tests_;

  Id test_number_ = 0;
  Word test_;
  State state_ = 0;
  std::vector<Followed> following_;
  Id tries_left_ = 0;
  std::pair<Id, Word> last_word_{kNone, {}};  // a target's word after a reset
};

}  // namespace misstep
