#pragma once

#include <array>
#include <optional>
#include <vector>

#include "misstep/learn/equivalence/test_planner.hpp"
#include "misstep/learn/equivalence/test_writer.hpp"
#include "misstep/oracle/pool.hpp"

namespace misstep {

/// Random tests for a series of hypotheses, in batches that several copies can share.
///
/// The styles that have found counterexamples get a larger share of the work, as in Kruger, Junges and Rot,
/// "Small test suites for active automata learning" (2024). Here a find counts by how long it took.
class RandomTests {
 public:
  /// `seen` has the runs so far. A reset is worth `reset_cost` inputs.
  RandomTests(const RunTree& seen, double reset_cost, std::uint64_t seed)
      : seen_(seen), reset_cost_(reset_cost), random_(seed), writer_(seen, reset_cost, random_) {}

  /// Tests are for `hypothesis` from now on, which must outlive them.
  void aim_at(const Mealy& hypothesis, const Budget& budget);
  /// See `TestWriter::remember`.
  void remember(Word counterexample, std::size_t wrong) {
    writer_.remember(std::move(counterexample), wrong);
  }

  /// The next tests, none once `work()` has reached `limit`. They are valid until the next call.
  [[nodiscard]] std::span<const Query> batch(double limit);
  /// The same with tests that repeat an input: for each of its outputs, or with `everywhere` in every state.
  [[nodiscard]] std::span<const Query> repeats(double limit, bool everywhere);
  /// The last batch has passed.
  void passed() { count(batch_.size()); }
  /// The last batch has passed up to the first test that starts with `counterexample`.
  void failed(WordView counterexample);

  /// The resets and inputs of the tests that the hypothesis has met, and how many of them it has passed.
  [[nodiscard]] double work() const { return work_; }
  [[nodiscard]] std::uint64_t passes() const { return passes_; }

 private:
  struct Record {
    double work = 0;
    double wins = 0;
  };
  using Records = std::array<Record, kStyleCount>;

  [[nodiscard]] Style next_style(const Records& records) const;
  const Word& write(Style style, double work);
  /// Returns the work that it adds.
  double add(Style style, const Word& test);
  void count(std::size_t passes);

  const RunTree& seen_;
  double reset_cost_;
  Random random_;
  TestWriter writer_;
  Records records_;

  // Of the present hypothesis.
  std::optional<TestTarget> target_;
  std::optional<TestPlanner> planner_;
  std::vector<Query> batch_;
  std::vector<Style> styles_;  // by test of the batch
  double work_ = 0;
  std::uint64_t passes_ = 0;
};

}  // namespace misstep
