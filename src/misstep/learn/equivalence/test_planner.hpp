#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "misstep/learn/equivalence/test_target.hpp"
#include "misstep/model/run_tree.hpp"

namespace misstep {

/// Plans the tests that are likeliest, for their length, to show a hidden state of a small hypothesis.
///
/// A *fault* is a transition that leads to a twin of its supposed target, and a word of up to four inputs
/// that tells the two apart. Its weight grows with the transition's suspicion, with how unusual the steps
/// between are, and with how many states its last input tells apart. The planner remembers which faults the
/// runs so far would have shown. It draws a few short words, takes the one that rules out the most weight for
/// each input, and goes on like that until a reset and a new start promise more. About a microsecond for each
/// input.
class TestPlanner {
 public:
  /// `seen` has the runs so far. A reset is worth `reset_cost` inputs. `target` and `random` must outlive it.
  TestPlanner(const TestTarget& target, const RunTree& seen, double reset_cost, Random& random);

  /// Valid until the next call.
  [[nodiscard]] const Word& write();

 private:
  /// A transition, and the start of a word after it, that a run has just made.
  struct Lead {
    std::uint64_t key;  // a hash of both
    float weight;
    float trust;  // less than 1 if loops have come between, which a twin may or may not share
    Id length;    // of the word
    Input input;  // the transition's
  };
  /// The end of a run.
  struct Walk {
    State state;
    Id count = 0;
    std::array<Lead, 12> leads;
  };
  /// By transition: the chances of an input among those of its state.
  struct Chances {
    std::vector<float> alone;    // to be the whole word
    std::vector<float> between;  // to be on the way
    std::vector<float> last;     // to end a longer word
  };

  void weigh_inputs();
  void recall(const RunTree& seen);
  /// Returns the weight of the faults that this step is the first to try. With `for_good`, it remembers them.
  double step(Walk& walk, Input input, bool for_good);
  double promise(Walk walk, WordView word);
  Input draw(const std::vector<float>& chances, State state, WordView before);
  void draw_ending(State state, Word& word);
  /// Starts a test, and returns its promise for each input.
  double start();
  bool go_on(Walk& walk, double least_promise);

  const TestTarget& target_;
  const Mealy& machine_;
  double reset_cost_;
  Random& random_;
  Chances chances_;
  std::vector<float> doubt_;  // by a hash of a fault: the share of its weight that is left
  Word test_;
  Word drawn_;  // buffers
  Word best_;
};

}  // namespace misstep
