// Least repairs of random machines with three variables, and perhaps a stack, from 5,000 steps with 3 faults.
// Usage: bench_repair_edges [SECONDS], the limit for each repair (default 60).

#include <fmt/core.h>

#include <array>
#include <ctime>
#include <string>
#include <utility>

#include "misstep/formats/dot/reader.hpp"
#include "misstep/repair/edge_repair.hpp"
#include "support/extended.hpp"

namespace misstep {
namespace {

// Four inputs with an edge for a guard and one for its negation, and with a stack one input that pops.
Model random_guarded(Id states, bool stack, Random& random) {
  constexpr std::array kGuards = {"a", "b", "n < 3", "n == 0"};
  constexpr std::array kUpdates = {"", "", "a = !a", "b = true", "b = false", "n = (n + 1) % 6", "n = 0"};
  constexpr std::array kPushes = {"", "", "push=X", "push=Y"};
  std::string text = "digraph { vars=\"a: bool; b: bool; n: 0..5\"; __start -> s0\n";
  const auto add = [&](State from, Input input, const std::string& more) {
    const auto [to, output, update] =
        std::array{random.below(states), random.below(3), random.below(kUpdates.size())};
    text += fmt::format("s{} -> s{} [label=\"i{} / o{}\" do=\"{}\" {}]\n", from, to, input, output,
                        kUpdates[update], more);
  };
  for (State from = 0; from < states; ++from) {
    for (Input input = 0; input < 4; ++input) {
      const char* const guard = kGuards[random.below(kGuards.size())];
      for (const char* sign : {"", "!"}) {
        add(from, input,
            fmt::format("guard=\"{}({})\" {}", sign, guard,
                        stack ? kPushes[random.below(kPushes.size())] : ""));
      }
    }
    for (Id symbol = 0; stack && symbol < 2; ++symbol) add(from, 4, symbol == 0 ? "pop=X" : "pop=Y");
  }
  return read_dot(text + "}", "random.dot");
}

// Each fault gives an edge the target, the output or the update of another.
Model with_edge_faults(Model model, Random& random) {
  constexpr std::array kParts = {&Model::Edge::to, &Model::Edge::output, &Model::Edge::update};
  for (int faults = 0; faults < 3;) {
    const auto part = kParts[random.below(kParts.size())];
    const Id value = model.edges[random.below(model.edges.size())].*part;
    faults += std::exchange(model.edges[random.below(model.edges.size())].*part, value) != value ? 1 : 0;
  }
  return model;
}

void measure(Id states, bool stack, std::size_t count, double limit) {
  fmt::print("{} states{}, {} runs:", states, stack ? " and a stack" : "", count);
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    Random random(seed);
    const Model model = random_guarded(states, stack, random);
    const std::vector<Run> runs =
        random_model_runs(with_edge_faults(model, random), count, 5000 / count, random);
    const std::clock_t start = std::clock();
    const auto found = least_edge_repairs({model, runs}, {}, Budget(limit));
    fmt::print("  {} to {} changes in {:.2f} s;", found.lower_bound,
               found.repairs.empty() ? "?" : std::to_string(found.repairs[0].size()),
               static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  fmt::print("\n");
}

}  // namespace
}  // namespace misstep

int main(int count, char** arguments) {
  const double limit = count > 1 ? std::stod(arguments[1]) : 60;
  misstep::measure(5, false, 200, limit);
  misstep::measure(10, true, 200, limit);
  misstep::measure(5, false, 1, limit);
}
