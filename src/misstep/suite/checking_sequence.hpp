#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "misstep/model/model.hpp"
#include "misstep/suite/suite.hpp"

namespace misstep {

inline constexpr double kDefaultError = 1e-6;

/// What it proves that a system answered a checking sequence as the model does: that a deterministic system
/// of at most `state_bound` states is, at the end, in a state that behaves as the model's does.
struct CheckingGuarantee {
  Id state_bound = 0;
  /// The most probability, over seeds, that a wrong system passes. 0 if the sequence is not random.
  double error = 0;
  /// Whether `error` bounds that any wrong system at all passes, and not only each one.
  bool for_all_systems = true;
  std::string method;  ///< for people

  /// Whole sentences, for people.
  [[nodiscard]] std::string text() const;
};

/// One long test for a system that cannot be reset. It strings together the tests of a complete suite, and
/// walks back between them.
///
/// If the model has an adaptive distinguishing sequence and more states than the K extra ones, nothing is
/// random (after Hennie, 1964): K + 1 states each serve as the start of a whole suite, and in a system within
/// the bound, the answers to that sequence pin one of them down as well as a reset would. Otherwise tests are
/// drawn at random (after Yannakakis and Lee, "Testing finite state machines: fault detection", 1995):
/// wherever the system then is, if it is wrong some test shows it. docs/theory/checking-sequences.md has both
/// arguments.
class CheckingSequence {
 public:
  /// `model` must be deterministic, and may be partial or not minimal. Throws `InputError`, naming them, if
  /// it reaches states from which there is no way back; `UsageError` unless `error` is between 0 and 1.
  /// The walks back are the resets here, so `options.reset_cost` is not used.
  CheckingSequence(const PlainModel& model, const SuiteOptions& options, double error = kDefaultError,
                   const Budget& budget = Budget());

  /// Gives the inputs to `sink` in pieces, the same every time, from the model's initial state. Returns false
  /// if `sink` stopped it.
  bool for_each_piece(const TestSink& sink) const;  // NOLINT(modernize-use-nodiscard)
  /// The number of inputs, by listing the pieces.
  [[nodiscard]] std::uint64_t length(const Budget& budget = Budget()) const;
  [[nodiscard]] const CheckingGuarantee& guarantee() const { return guarantee_; }

 private:
  /// Tests that start after walking to some state and giving `anchor` there.
  struct Round {
    Word anchor;
    std::vector<Word> tests;
    std::vector<Input> way;  // by state: the first input of a shortest walk there
  };

  void add_round(State state, Word anchor, SuiteOptions options, const Budget& budget);
  void choose_draws(double error);

  Mealy machine_;
  Word prelude_;
  std::vector<Round> rounds_;
  std::uint64_t draws_ = 0;  // of tests from the only round; 0 to take every test of every round in order
  std::uint64_t seed_;
  CheckingGuarantee guarantee_;
};

}  // namespace misstep
