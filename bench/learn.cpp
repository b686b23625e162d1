// Usage: bench_learn [--seeds N] MODEL...
//
// Learns each model as a black box, with the default learner and with L*. A row has, as medians over the
// seeds, the resets plus inputs and the processor time until the last hypothesis, and then the same until the
// verdict.

#include "misstep/learn/learn.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <filesystem>

#include "misstep/box/model_box.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/identify/minimize.hpp"

namespace misstep {
namespace {

struct Measure {
  double states = 0;
  double cost = 0;
  double seconds = 0;
  double whole_cost = 0;
  double whole_seconds = 0;
};

Measure measure(const Model& model, const LearnOptions& options) {
  const auto box = model_box(model, model.inputs);
  const std::clock_t start = std::clock();
  const auto seconds = [&] { return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC; };
  double last_round = 0;
  const Learning learning = learn(*box, model.inputs, options, Budget(), [&](const Mealy&, Observations&) {
    last_round = seconds();
    return Inspection{};
  });
  const Learning::Round last = learning.rounds.empty() ? Learning::Round{} : learning.rounds.back();
  return {static_cast<double>(learning.machine.state_count()), static_cast<double>(last.resets + last.inputs),
          last_round, static_cast<double>(learning.resets + learning.inputs), seconds()};
}

double median(std::vector<Measure> measures, double Measure::* field) {
  std::ranges::sort(measures, {}, field);
  return measures[measures.size() / 2].*field;
}

/// The states of the minimal machine that a box plays: an input that the model leaves open changes nothing.
Id true_states(const Model& model) {
  Mealy machine = to_mealy(model);
  for (State state = 0; state < machine.state_count(); ++state) {
    for (Input input = 0; input < machine.input_count(); ++input) {
      if (!machine.move(state, input).defined()) machine.set(state, input, {model.outputs.size() + 2, state});
    }
  }
  return minimize(machine).machine.state_count();
}

// The box tells any two learned states apart, so a model that has them all is right.
void print_row(const std::filesystem::path& path, std::uint64_t seeds) {
  constexpr Id kMostForLStar = 70;
  const Model model = read_model(path);
  const Id states = true_states(model);
  std::vector<Measure> tree;
  std::vector<Measure> lstar;
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    tree.push_back(measure(model, {.seed = seed}));
    if (states <= kMostForLStar)
      lstar.push_back(measure(model, {.algorithm = LearnOptions::Algorithm::kLStar, .seed = seed}));
  }
  const double cost = median(tree, &Measure::cost);
  fmt::print("{}\t{}\t{}/{}\t{}\t{:.0f}\t{:.5f}\t{:.0f}\t{:.3f}\t{}\n", path.filename().string(), states,
             std::ranges::count(tree, states, &Measure::states), seeds,
             std::ranges::min(tree, {}, &Measure::states).states, cost, median(tree, &Measure::seconds),
             median(tree, &Measure::whole_cost), median(tree, &Measure::whole_seconds),
             lstar.empty() ? "-" : fmt::format("{:.2f}", cost / median(lstar, &Measure::cost)));
  std::fflush(stdout);
}

}  // namespace
}  // namespace misstep

int main(int count, char** arguments) {
  const bool seeded = count > 2 && std::string_view(arguments[1]) == "--seeds";
  fmt::print("model\tstates\texact\tfewest\tcost\tseconds\twhole_cost\twhole_seconds\tcost_over_lstar\n");
  for (int at = seeded ? 3 : 1; at < count; ++at)
    misstep::print_row(arguments[at], seeded ? std::stoul(arguments[2]) : 3);
}
