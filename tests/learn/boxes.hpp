#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <initializer_list>
#include <string>
#include <utility>

#include "misstep/base/random.hpp"
#include "misstep/box/box.hpp"
#include "misstep/identify/minimize.hpp"
#include "misstep/learn/learn.hpp"
#include "support/machines.hpp"

namespace misstep {

/// A box whose whole state is one number, which a reset sets to 0. It counts what it receives.
class TallyingBox final : public Box {
 public:
  using Step = std::function<std::string(Id& state, Input input)>;

  explicit TallyingBox(Step step) : step_(std::move(step)) {}

  void reset() override {
    state = 0;
    ++resets;
  }
  std::string_view step(Input input) override {
    ++inputs;
    return output_ = step_(state, input);
  }

  Id state = 0;
  std::uint64_t resets = 0;
  std::uint64_t inputs = 0;

 private:
  Step step_;
  std::string output_;
};

/// Plays a complete machine that starts in state 0. Outputs are named o0, o1 and so on.
inline TallyingBox::Step playing(const Mealy& machine) {
  return [machine](Id& state, Input input) {
    const Mealy::Move move = machine.move(state, input);
    state = move.to;
    return "o" + std::to_string(move.output);
  };
}

inline Names names(std::initializer_list<const char*> list) {
  Names all;
  for (const char* name : list) all.add(name);
  return all;
}

/// What was learned of a box that was `playing`, with the outputs numbered as in the original.
inline Mealy renumbered(const Learning& learning) {
  Mealy machine = learning.machine;
  for (State state = 0; state < machine.state_count(); ++state) {
    for (Input input = 0; input < machine.input_count(); ++input) {
      const auto [output, to] = machine.move(state, input);
      if (to != kNone)
        machine.set(state, input,
                    {static_cast<Output>(std::stoi(learning.output_names[output].substr(1))), to});
    }
  }
  return machine;
}

inline Learning learn_machine(const Mealy& machine, const LearnOptions& options = {}) {
  TallyingBox box(playing(machine));
  Learning learning = learn(box, named(machine).inputs, options);
  EXPECT_EQ(learning.resets, box.resets);
  EXPECT_EQ(learning.inputs, box.inputs);
  return learning;
}

inline bool is_exact(const Learning& learning, const Mealy& machine) {
  return learning.stopped.empty() && !shortest_difference(machine, renumbered(learning)) &&
         learning.machine.state_count() == minimize(machine).machine.state_count();
}

inline TallyingBox::Step with_noise(const Mealy& machine, double share, std::uint64_t seed) {
  return [play = playing(machine), share, random = Random(seed)](Id& state, Input input) mutable {
    const std::string output = play(state, input);
    return random.chance(share) ? "o" + std::to_string(random.below(3)) : output;
  };
}

/// Says o1 at the end of `code`, and otherwise o0. A wrong input starts it over.
inline Mealy combination_lock(const Word& code, Id inputs) {
  Mealy machine(code.size(), inputs);
  for (State state = 0; state < code.size(); ++state) {
    for (Input input = 0; input < inputs; ++input) machine.set(state, input, {0, 0});
    machine.set(state, code[state], state + 1 < code.size() ? Mealy::Move{0, state + 1} : Mealy::Move{1, 0});
  }
  return machine;
}

/// Plays `machine`, but gives `odd` as its reply number `when`.
inline TallyingBox::Step with_glitch(const Mealy& machine, std::uint64_t when, const std::string& odd) {
  return [play = playing(machine), when, odd, count = std::uint64_t{0}](Id& state, Input input) mutable {
    const std::string output = play(state, input);
    return ++count == when ? odd : output;
  };
}

}  // namespace misstep
