#include "misstep/learn/equivalence/test_writer.hpp"

#include <gtest/gtest.h>

#include "learn/boxes.hpp"

namespace misstep {
namespace {

/// A combination lock whose last input is silent and sets a flag, from position `first` on. Only the lock's
/// last output shows the flag.
Mealy lock_with_flag(const Word& code, Id inputs, State first) {
  const Mealy lock = combination_lock(code, inputs - 1);
  const Id size = lock.state_count();
  Mealy machine(2 * size, inputs);
  for (State state = 0; state < 2 * size; ++state) {
    const Id flag = state / size;
    for (Input input = 0; input + 1 < inputs; ++input) {
      const auto [output, to] = lock.move(state % size, input);
      machine.set(state, input, {output * (1 + flag), to == 0 ? 0 : to + flag * size});
    }
    machine.set(state, inputs - 1, {0, flag == 0 && state >= first ? state + size : state});
  }
  return minimize(machine).machine;
}

TEST(TestWriter, FindsThatAFlagCanBeSetAStepSoonerThanWasKnown) {
  for (Id seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Word code;
    while (code.size() < 30) code.push_back(random.below(9));
    const State first = 1 + random.below(10);
    const Mealy hypothesis = lock_with_flag(code, 10, first);
    const Mealy system = lock_with_flag(code, 10, first - 1);
    const RunTree seen(10);
    const TestTarget target(hypothesis);
    TestWriter writer(seen, 1, random);
    writer.aim_at(target, Budget());
    bool found = false;
    for (int tests = 0; tests < 30 && !found; ++tests) {
      const Word& test = writer.write(Style::kFlags);
      found = system.run(test) != hypothesis.run(test);
    }
    EXPECT_TRUE(found);
  }
}

}  // namespace
}  // namespace misstep
