#include "misstep/learn/reset_advice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "misstep/learn/learn.hpp"

namespace misstep {
namespace {

/// A run that has ended by then needs no advice.
constexpr double kSlowSeconds = 1;
/// A reset is dear if it takes this many times as long as the options say.
constexpr double kDear = 8;
constexpr double kWorthSaying = 0.2;
constexpr double kSecondsPerRehearsal = 1;

class MachineBox final : public Box {
 public:
  explicit MachineBox(const Mealy& machine) : machine_(machine) {}

  void reset() override { state_ = machine_.initial(); }
  std::string_view step(Input input) override {
    const Mealy::Move move = machine_.move(state_, input);
    state_ = move.to;
    return output_ = std::to_string(move.output);
  }

 private:
  const Mealy& machine_;
  State state_ = 0;
  std::string output_;
};

/// What it costs to learn `machine` if a reset is worth `price` inputs, and said to be worth `stated`.
std::optional<double> rehearsed_cost(const Mealy& machine, double stated, double price) {
  Names inputs;
  while (inputs.size() < machine.input_count()) inputs.add(std::to_string(inputs.size()));
  MachineBox box(machine);
  const Learning learning = learn(box, inputs, {.reset_cost = stated}, Budget(kSecondsPerRehearsal));
  if (!learning.proved() || learning.hurried) return std::nullopt;
  return price * static_cast<double>(learning.resets) + static_cast<double>(learning.inputs);
}

}  // namespace

void ResetAdvice::consider(const Mealy& hypothesis) {
  if (options_.no_reset || hypothesis.state_count() < next_states_ || now() - start_ < kSlowSeconds ||
      pool_.budget().seconds_left() < 20 * kSecondsPerRehearsal)
    return;
  const double measured = std::min(kDearestReset, pool_.measured_reset_cost().value_or(0));
  if (measured < kDear * std::max(1.0, options_.reset_cost)) return;
  const double unit = std::pow(10, std::floor(std::log10(measured)));
  const double price = unit * std::round(measured / unit);

  next_states_ = kNone;
  const std::optional<double> as_it_is = rehearsed_cost(hypothesis, options_.reset_cost, price);
  const std::optional<double> advised = as_it_is ? rehearsed_cost(hypothesis, price, price) : std::nullopt;
  if (!as_it_is || !advised) return;
  const double saving = 1 - *advised / *as_it_is;
  if (saving < kWorthSaying) {
    next_states_ = 2 * hypothesis.state_count();
    return;
  }
  pool_.budget().note(fmt::format(
      "a reset takes as long as {0:.0f} inputs; `reset_cost {0:.0f}` would save about {1:.0f}% of the time",
      price, 100 * saving));
}

}  // namespace misstep
