#pragma once

#include <functional>
#include <optional>

#include "misstep/learn/equivalence/proof.hpp"
#include "misstep/learn/equivalence/random_tests.hpp"
#include "misstep/learn/options.hpp"

namespace misstep {

/// Looks for counterexamples to a series of hypotheses: first with random tests, which find most of them
/// soonest, and then with a complete suite, which proves something when it finds none.
///
/// The harder counterexamples have been to find, the longer the random tests go on. Under a time limit they
/// leave room for the best proof that fits.
class EquivalenceOracle {
 public:
  /// What the last hypothesis has withstood.
  struct Evidence {
    std::optional<Id> exact_up_to;  ///< it is right, if the system has at most this many states
    std::uint64_t random_tests = 0;
    bool hurried = false;  ///< the time limit has cut the tests or the proof short
  };

  /// `show` is called after every batch of tests.
  EquivalenceOracle(Oracle& oracle, const LearnOptions& options, double reset_cost,
                    std::function<void()> show);

  /// A word whose last output `hypothesis` gets wrong. Throws `NoVerdict` if there is none so far, but the
  /// options ask for a proof that is out of reach.
  [[nodiscard]] std::optional<Word> counterexample(const Mealy& hypothesis);
  /// Takes a short form of the last counterexample, whose input at `wrong` took a wrong transition.
  void remember(Word counterexample, std::size_t wrong) { tests_.remember(std::move(counterexample), wrong); }

  /// It holds after a throw too.
  [[nodiscard]] const Evidence& evidence() const { return evidence_; }
  /// About how long it takes to the end, unless a counterexample comes.
  [[nodiscard]] double seconds_to_go() const;

 private:
  using Batches = std::function<std::span<const Query>()>;

  void examine();
  [[nodiscard]] double patience() const;
  bool passes(std::span<const Query> tests);
  bool passes_random(const Batches& batches);
  bool passes_search();
  [[nodiscard]] bool is_proved(Id extra_states) const;
  bool passes_proofs();
  bool passes_proof(Id extra_states);
  [[nodiscard]] bool must_prove_now();
  /// The work that the random tests will have reached when time is up.
  [[nodiscard]] double work_in_time() const;
  [[nodiscard]] double seconds_for(SuiteSize size) const;

  Oracle& oracle_;
  const LearnOptions& options_;
  double reset_cost_;
  std::function<void()> show_;
  RandomTests tests_;
  double counterexamples_ = 0;
  double longest_search_ = 0;
  double seconds_testing_ = 0;
  SuiteSize tested_;  // in that time

  // Of the present hypothesis.
  const Mealy* hypothesis_ = nullptr;
  std::optional<ProofSizes> sizes_;
  Id wanted_ = 0;                  // extra states
  std::optional<Id> affordable_;   // under a time limit
  std::uint64_t work_before_ = 0;  // the oracle's
  double planned_work_ = 0;
  Evidence evidence_;
  std::optional<Word> found_;
};

}  // namespace misstep
