#pragma once

#include <map>

#include "misstep/base/error.hpp"
#include "misstep/base/random.hpp"
#include "misstep/oracle/pool.hpp"

namespace misstep {

/// Gives a reset to a box that has none, after Rivest and Schapire, "Inference of finite automata using
/// homing sequences" (1993). The answer to a homing sequence tells in which state it ends. They keep one
/// learner for each answer. We keep one in all: a reset repeats the sequence, with detours between, until the
/// answer is a chosen common one, and the detour that led home from each other answer is remembered.
///
/// The sequence starts empty and is only a guess. If two runs from home disagree, their inputs are appended
/// to it, after which it tells more states apart; with n states that happens fewer than n times.
class HomingBox final : public Box {
 public:
  /// Home cannot be reached any more.
  class Lost : public NoVerdict {
    using NoVerdict::NoVerdict;
  };

  /// `real` is never reset.
  HomingBox(Pool& real, Id input_count, std::uint64_t seed)
      : real_(real), input_count_(input_count), random_(seed) {}

  /// Throws `Lost`.
  void reset() override;
  std::string_view step(Input input) override;

  /// Appends `inputs` to the sequence, and chooses a new home. Throws `NoVerdict` if no answer recurs.
  void lengthen(WordView inputs);

  [[nodiscard]] const Word& sequence() const { return sequence_; }
  /// The inputs since the box was last at home.
  [[nodiscard]] const Word& since_home() const { return since_home_; }
  /// The first few thousand inputs that the box ever received.
  [[nodiscard]] const Word& first_inputs() const { return first_inputs_; }
  [[nodiscard]] const std::vector<std::string>& first_outputs() const { return first_outputs_; }

 private:
  Output give(Input input);
  Word answer(WordView inputs);
  Word detour();

  Pool& real_;
  Id input_count_;
  Random random_;
  Word sequence_;
  Word home_;
  std::map<Word, Word> way_home_;  // by answer
  Word since_home_;
  Word first_inputs_;
  std::vector<std::string> first_outputs_;
};

}  // namespace misstep
