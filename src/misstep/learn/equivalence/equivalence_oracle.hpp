#pragma once

#include <array>
#include <optional>

#include "misstep/learn/equivalence/test_planner.hpp"
#include "misstep/learn/equivalence/test_writer.hpp"
#include "misstep/learn/options.hpp"
#include "misstep/oracle/oracle.hpp"

namespace misstep {

/// Looks for counterexamples to a series of hypotheses: with random tests, which find most of them soonest,
/// and with complete suites, which prove something when they find none.
///
/// The styles of random test that have found counterexamples get a larger share of the work, as in Kruger,
/// Junges and Rot, "Small test suites for active automata learning" (2024).
class EquivalenceOracle {
 public:
  /// `show` is called after every test.
  EquivalenceOracle(Oracle& oracle, const LearnOptions& options, double reset_cost,
                    std::function<void()> show);

  /// A word whose last output `hypothesis` gets wrong. Throws `NoVerdict` if there is none so far, but the
  /// options ask for a proof that is out of reach.
  [[nodiscard]] std::optional<Word> counterexample(const Mealy& hypothesis);

  /// The last hypothesis is right, if the box has at most this many states. It holds after a throw too.
  [[nodiscard]] std::optional<Id> exact_up_to() const { return exact_up_to_; }
  /// How many random tests the last hypothesis has passed.
  [[nodiscard]] std::uint64_t random_tests() const { return random_tests_; }

 private:
  struct Record {
    double work = 0;
    double wins = 0;
  };

  void examine(const Mealy& hypothesis);
  [[nodiscard]] double patience(const Mealy& hypothesis) const;
  [[nodiscard]] std::size_t next_style(const Mealy& hypothesis) const;
  const Word& write_test(std::size_t style);
  bool passes(const Mealy& hypothesis, WordView test);
  bool passes_random_tests(const Mealy& hypothesis, double work);
  bool passes_repetitions(const Mealy& hypothesis, double work);
  bool passes_suites(const Mealy& hypothesis, Id extra_states);

  Oracle& oracle_;
  const LearnOptions& options_;
  double reset_cost_;
  std::function<void()> show_;
  Random random_;
  TestWriter writer_;
  std::array<Record, kStyleCount> records_;
  double longest_search_ = 0;

  // Of the present hypothesis.
  std::optional<TestTarget> target_;
  std::optional<TestPlanner> planner_;
  double random_work_ = 0;
  std::uint64_t random_tests_ = 0;
  std::optional<Id> exact_up_to_;
  std::optional<Word> found_;
};

}  // namespace misstep
