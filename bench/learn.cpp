// Usage: bench_learn [--seeds N] [--effort F] [--lstar] MODEL...
//
// Learns each model as a black box. A row has how many seeds gave the exact model, and as geometric means
// over the seeds: the resets plus inputs until the last hypothesis, the same until the verdict, and the
// processor time until each.

#include "misstep/learn/learn.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <filesystem>
#include <string>

#include "misstep/box/model_box.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/formats/plain_model.hpp"
#include "misstep/identify/minimize.hpp"

namespace misstep {
namespace {

struct Measure {
  Id states = 0;
  std::array<double, 4> costs{};  // in the order of the columns
};

Measure measure(const Model& model, const LearnOptions& options) {
  const auto box = model_box(model, model.inputs);
  const std::clock_t start = std::clock();
  const auto seconds = [&] { return static_cast<double>(std::clock() - start + 1) / CLOCKS_PER_SEC; };
  double last_round = 0;
  const Learning learning = learn(*box, model.inputs, options, Budget(), [&](const Mealy&, Oracle&) {
    last_round = seconds();
    return Inspection{};
  });
  const Learning::Round last = learning.rounds.empty() ? Learning::Round{} : learning.rounds.back();
  return {learning.machine.state_count(),
          {static_cast<double>(last.resets + last.inputs), last_round,
           static_cast<double>(learning.resets + learning.inputs), seconds()}};
}

/// The states of the minimal machine that a box plays: an input that the model leaves open changes nothing.
Id true_states(const Model& model) {
  Mealy machine = to_mealy(plain_model(model));
  for (State state = 0; state < machine.state_count(); ++state) {
    for (Input input = 0; input < machine.input_count(); ++input) {
      if (!machine.move(state, input).defined()) machine.set(state, input, {model.outputs.size() + 2, state});
    }
  }
  return minimize(machine).machine.state_count();
}

// A proved model that has all the states is right.
void print_row(const std::filesystem::path& path, LearnOptions options, std::uint64_t seeds) {
  const Model model = read_model(path);
  const Id states = true_states(model);
  Id exact = 0;
  Id fewest = kNone;
  std::array<double, 4> means{1, 1, 1, 1};
  for (options.seed = 1; options.seed <= seeds; ++options.seed) {
    const Measure found = measure(model, options);
    exact += found.states == states ? 1 : 0;
    fewest = std::min(fewest, found.states);
    for (std::size_t at = 0; at < means.size(); ++at)
      means[at] *= std::pow(found.costs[at], 1 / static_cast<double>(seeds));
  }
  fmt::print("{}\t{}\t{}/{}\t{}\t{:.0f}\t{:.5f}\t{:.0f}\t{:.3f}\n", path.filename().string(), states, exact,
             seeds, fewest, means[0], means[1], means[2], means[3]);
  std::fflush(stdout);
}

}  // namespace
}  // namespace misstep

int main(int count, char** arguments) {
  misstep::LearnOptions options;
  std::uint64_t seeds = 3;
  fmt::print("model\tstates\texact\tfewest\tcost\tseconds\twhole_cost\twhole_seconds\n");
  for (int at = 1; at < count; ++at) {
    const std::string_view word = arguments[at];
    if (word == "--seeds" && at + 1 < count) {
      seeds = std::stoul(arguments[++at]);
    } else if (word == "--effort" && at + 1 < count) {
      options.effort = std::stod(arguments[++at]);
    } else if (word == "--lstar") {
      options.algorithm = misstep::LearnOptions::Algorithm::kLStar;
    } else {
      misstep::print_row(word, options, seeds);
    }
  }
}
