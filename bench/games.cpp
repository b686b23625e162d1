// How identification, comparison and the adaptive games grow with the machine, and what it costs to do
// without a reset. Arguments: deterministic models whose checking sequences are measured too.

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <functional>
#include <stdexcept>

#include "misstep/formats/model_file.hpp"
#include "misstep/formats/plain_model.hpp"
#include "misstep/game/game.hpp"
#include "misstep/identify/identify.hpp"
#include "misstep/model/observable.hpp"
#include "misstep/suite/checking_sequence.hpp"
#include "support/machines.hpp"

namespace misstep {
namespace {

/// Makes the input for a size, and returns the work to time, which says whether its answer was yes.
using Job = std::function<std::function<bool()>(Id states)>;

double least_seconds(const std::function<bool()>& work) {
  double least = Budget::kForever;
  for (int run = 0; run < 3; ++run) {
    const std::clock_t start = std::clock();
    if (!work()) throw std::logic_error("a benchmark got an unexpected answer");
    least = std::min(least, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return least;
}

void print_growth(const char* name, const Job& job) {
  const double small = least_seconds(job(10'000));
  const double large = least_seconds(job(100'000));
  fmt::print("| {} | {:.3f} | {:.3f} | {:.0f}x |\n", name, small, large, large / small);
}

/// Each of 4 inputs permutes the states, so that none ever merge.
Mealy permutation_machine(Id states) {
  Random random(1);
  Mealy machine(states, 4);
  Word targets;
  for (State state = 0; state < states; ++state) targets.push_back(state);
  for (Input input = 0; input < 4; ++input) {
    random.shuffle(targets);
    for (State state = 0; state < states; ++state)
      machine.set(state, input, {random.below(4), targets[state]});
  }
  return machine;
}

/// An observable machine: with `lossy`, a step may also answer o4 and stay.
Model observable_machine(Id states, bool lossy) {
  Model model = named(permutation_machine(states), 6);
  for (State state = 0; lossy && state < states; ++state) {
    for (Input input = 0; input < 4; ++input) model.edges.push_back({state, state, input, 4});
  }
  return model;
}

std::function<bool()> identifying(Id states) {
  return [machine = permutation_machine(states)] { return identify(machine, {}).exists == true; };
}

Job comparing(bool lossy) {
  return [lossy](Id states) {
    return [model = observable_machine(states, lossy)] { return compare(model, model).same(); };
  };
}

/// The system has one wrong output. An adversary can stall for ever, and chance cannot.
Job playing(SystemPlayer player) {
  return [player](Id states) {
    const Model specification = observable_machine(states, true);
    Model system = specification;
    system.edges[states].output = 5;
    return [=] {
      return solve_game(specification, system, {.system = player}).tester_wins ==
             (player == SystemPlayer::kRandom);
    };
  };
}

void print_lengths(const std::string& name, const Model& model) {
  for (const Id extra : {0U, 1U}) {
    const CheckingSequence sequence(plain_model(model), {.extra_states = extra});
    const SuiteSize size = count(*make_suite(to_mealy(plain_model(model)), {.extra_states = extra}));
    const auto length = static_cast<double>(sequence.length());
    fmt::print("| {} | {} | {} | {} | {:.0f} | {:.1f}x |\n", name, model.states.size(), extra,
               sequence.guarantee().method, length, length / (size.tests + size.inputs));
  }
}

}  // namespace
}  // namespace misstep

int main(int count, char** arguments) {
  using namespace misstep;
  fmt::print("| Job | 10,000 states, s | 100,000 states, s | Growth |\n|---|---|---|---|\n");
  print_growth("`identify --by adaptive`", identifying);
  print_growth("`diff`, deterministic", comparing(false));
  print_growth("`diff`, observable", comparing(true));
  print_growth("`game`, adversarial and adaptive", playing(SystemPlayer::kAdversarial));
  print_growth("`game`, random and adaptive", playing(SystemPlayer::kRandom));

  fmt::print("\n| Model | States | Extra | Construction | Inputs | To the suite with a reset |\n");
  fmt::print("|---|---|---|---|---|---|\n");
  print_lengths("permutations", observable_machine(100, false));
  for (const char* const path : std::span(arguments, count).subspan(1)) {
    print_lengths(std::filesystem::relative(path), with_outputs(plain_model(read_model(path), Budget())));
  }
}
