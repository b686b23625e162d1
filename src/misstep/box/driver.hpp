#pragma once

#include <cstdint>

#include "misstep/base/budget.hpp"
#include "misstep/box/box.hpp"

namespace misstep {

/// How algorithms use a box: outputs become numbers, and what the box really receives is counted. A reset
/// waits for the next input, so one that no input follows costs nothing. Steps check the budget.
class Driver {
 public:
  /// Outputs keep their numbers in `outputs`, usually a model's; others are numbered after them.
  Driver(Box& box, Names outputs, Budget budget = Budget());

  void reset() { needs_reset_ = true; }
  Output step(Input input);
  /// The outputs for `inputs` after a reset.
  Word run(WordView inputs);

  [[nodiscard]] const Names& outputs() const { return outputs_; }
  /// The number of an output's name, which is added if it is new.
  Output output_named(std::string_view name) { return outputs_.add(name); }
  [[nodiscard]] std::uint64_t tests() const { return tests_; }
  [[nodiscard]] std::uint64_t inputs() const { return inputs_; }
  /// The time that the box has spent on resets and on the first input after each, which waits for a start.
  [[nodiscard]] double seconds_starting() const { return seconds_starting_; }
  [[nodiscard]] Box& box() const { return box_; }
  [[nodiscard]] const Budget& budget() const { return budget_; }

 private:
  Box& box_;
  Names outputs_;
  Budget budget_;
  bool needs_reset_ = true;
  std::uint64_t tests_ = 0;
  std::uint64_t inputs_ = 0;
  double seconds_starting_ = 0;
};

}  // namespace misstep
