#include "misstep/discover/from_runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"
#include "misstep/discover/alergia.hpp"
#include "misstep/discover/local_search.hpp"
#include "misstep/identify/minimize.hpp"

namespace misstep::discovery {
namespace {

/// Shares of wrong outputs. The more is allowed, the smaller the machine and the quicker the search.
constexpr std::array kNoiseLevels{0.1, 0.03, 0.01, 0.001};

struct Prediction {
  double wrong_outputs = 0;
  double fitting_runs = 0;
  double runs = 0;
  Id states = 0;

  void add(const Mealy& machine, const Sample& sample, std::span<const Step> steps) {
    states = std::max(states, machine.state_count());
    for (const Sample::Trace& trace : sample.traces) {
      State state = machine.initial();
      double wrong = 0;
      for (const Id event : trace.events) {
        const Mealy::Move& move = machine.move(state, steps[event].input);
        wrong += move.output == steps[event].output ? 0 : 1;
        if (move.defined()) state = move.to;
      }
      wrong_outputs += wrong * trace.count;
      fitting_runs += wrong == 0 ? trace.count : 0;
      runs += trace.count;
    }
  }
};

/// `machine` with the output and target that most of the runs show for each transition. Its inputs are events
/// if `by_event`, and are then followed as such.
Mealy by_majority(const Mealy& machine, bool by_event, const Runs& runs, const Sample& sample) {
  const auto symbol_of = [&](Id event) { return by_event ? event : runs.steps[event].input; };
  std::map<std::pair<State, Id>, std::uint64_t> counts;
  for (const Sample::Trace& trace : sample.traces) {
    State state = machine.initial();
    for (const Id event : trace.events) {
      counts[{state, event}] += trace.count;
      state = machine.move(state, symbol_of(event)).to;
    }
  }
  Mealy result(machine.state_count(), runs.inputs);
  std::vector<std::uint64_t> most(std::size_t{machine.state_count()} * runs.inputs);
  for (const auto& [taken, count] : counts) {
    const auto [state, event] = taken;
    const auto [input, output] = runs.steps[event];
    if (count <= most[state * runs.inputs + input]) continue;
    most[state * runs.inputs + input] = count;
    result.set(state, input, {output, machine.move(state, symbol_of(event)).to});
  }
  return result;
}

/// The start of each run, so that there are about `events` in all.
Sample starts_of(Sample sample, std::size_t events) {
  const std::size_t length = sample.length();
  for (Sample::Trace& trace : sample.traces) {
    if (length > events) trace.events = trace.events.first(trace.events.size() * events / length);
  }
  return sample;
}

/// Frequencies cannot place a state that only the first steps of a few runs are in. Their outputs can.
void choose_initial(Mealy& machine, const Runs& runs, const Sample& sample) {
  constexpr std::size_t kEventsTried = 2000;
  const Sample starts = starts_of(sample, kEventsTried);
  std::pair<double, State> best{std::numeric_limits<double>::infinity(), 0};
  for (State state = 0; state < machine.state_count(); ++state) {
    Prediction prediction;
    machine.set_initial(state);
    prediction.add(machine, starts, runs.steps);
    // State 0 may be there for the first steps alone, so another wins a tie.
    if (prediction.wrong_outputs <= best.first) best = {prediction.wrong_outputs, state};
  }
  machine.set_initial(best.second);
}

/// One way to a machine, and how well its machines predicted held-back runs.
struct Method {
  /// For EDSM. Without it, states are told apart by frequencies, as for cases.
  std::optional<double> noise;
  Prediction prediction = {};

  /// A machine that gives every output is preferred unless another is clearly better. It also gains most from
  /// the runs that were held back. Among equals, the one that leaves less out comes first.
  [[nodiscard]] auto rank() const {
    constexpr double kDiscountIfExact = 0.7;
    return std::pair((noise == 0.0 ? kDiscountIfExact : 1) * prediction.wrong_outputs, noise.value_or(1));
  }

  [[nodiscard]] std::optional<Mealy> apply(const Runs& runs, const Sample& sample, Id most_states,
                                           const Budget& budget) const {
    if (noise) {
      const std::optional<Mealy> machine = edsm(sample, runs.steps, runs.inputs, *noise, most_states, budget);
      return machine ? std::optional(minimize(by_majority(*machine, false, runs, sample)).machine)
                     : std::nullopt;
    }
    constexpr std::size_t kEnoughEvents = 150'000;  // this way is several times slower
    const Sample part = starts_of(sample, kEnoughEvents);
    const PrefixTree tree = tree_of_cases(part);
    Mealy machine = by_majority(shortest_code(tree, part.alphabet + 1, budget).table(), true, runs, part);
    choose_initial(machine, runs, part);
    return minimize(machine).machine;
  }
};

/// Too few runs to hold back whole ones lose their last fifth instead, and are then predicted whole.
Split split_in_time(const Sample& sample) { return {starts_of(sample, sample.length() * 4 / 5), sample}; }

/// Those that give a machine, the best first.
std::vector<Method> rank_methods(const std::vector<Method>& methods, const std::vector<Split>& splits,
                                 const Runs& runs, const Budget& budget) {
  // A machine that must explain noise grows without end, so a search is given up well past the best size.
  constexpr Id kGrowth = 4;
  constexpr Id kStatesAnyway = 100;
  std::vector<Method> ranked;
  for (Method method : methods) {
    budget.progress(
        [&] { return fmt::format("merging states, in way {} of {}", ranked.size() + 1, methods.size()); });
    const Id most_states = ranked.empty()
                               ? kMostStates
                               : std::min(kMostStates, kGrowth * ranked[0].prediction.states + kStatesAnyway);
    const bool found = std::ranges::all_of(splits, [&](const Split& split) {
      const std::optional<Mealy> machine = method.apply(runs, split.training, most_states, budget);
      if (machine) method.prediction.add(*machine, split.held_back, runs.steps);
      return machine.has_value();
    });
    if (found) ranked.insert(std::ranges::upper_bound(ranked, method.rank(), {}, &Method::rank), method);
  }
  return ranked;
}

}  // namespace

Guess mealy_from_runs(const Sample& sample, const Runs& runs, bool keep_noise, const Budget& budget) {
  constexpr std::uint64_t kFewRuns = 5;
  std::vector<Method> methods;
  if (!keep_noise) {
    if (sample.alphabet < kMostStates) methods.push_back({std::nullopt});
    for (const double noise : kNoiseLevels) methods.push_back({noise});
  }
  methods.push_back({0.0});
  const bool few = sample.cases() < kFewRuns;
  const std::vector<Split> splits = few ? std::vector{split_in_time(sample)} : splits_of(sample);
  for (const Method& method : rank_methods(methods, splits, runs, budget)) {
    std::optional<Mealy> machine = method.apply(runs, sample, kMostStates, budget);
    if (!machine) continue;
    Guess guess{std::move(*machine)};
    if (!few) guess.held_back_fit = method.prediction.fitting_runs / method.prediction.runs;
    return guess;
  }
  throw NoVerdict(
      fmt::format("no machine of up to {} states was found for these runs. If the system makes choices "
                  "of its own, find an acceptor of inputs and outputs with `match both`",
                  grouped(kMostStates)));
}

}  // namespace misstep::discovery
