#include "misstep/discover/discover.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"
#include "misstep/discover/from_cases.hpp"
#include "misstep/discover/from_runs.hpp"
#include "misstep/discover/prefix_tree.hpp"

namespace misstep {
namespace {

using discovery::Guess;
using discovery::Sample;

/// Numbers the events that occur in the order of their names, so that the order of the file breaks no tie.
void sort_names(Log& log) {
  std::vector<Id> renumbered(log.names.size(), kNone);
  Word order;
  for (const Id event : log.events) {
    if (std::exchange(renumbered[event], 0) == kNone) order.push_back(event);
  }
  std::ranges::sort(order, {}, [&log](Id event) -> const std::string& { return log.names[event]; });
  Names names;
  std::vector<Log::Step> steps;
  for (const Id event : order) {
    renumbered[event] = names.add(log.names[event]);
    if (!log.steps.empty()) steps.push_back(log.steps[event]);
  }
  for (Id& event : log.events) event = renumbered[event];
  log.names = std::move(names);
  log.steps = std::move(steps);
}

Location whole(const Log& log) { return {log.files.empty() ? "the log" : log.files.front().path}; }

void check_alphabet(const Log& log, const Names& names, std::string_view kind) {
  if (names.size() < discovery::kMostStates) return;
  throw InputError(
      whole(log),
      fmt::format("there are {} different {}, such as {}, and a model can have {}. If they hold data, "
                  "choose a field without it by `event`, or cut it off by `pattern`",
                  grouped(names.size()), kind, excerpt(names[names.size() / 2]),
                  grouped(discovery::kMostStates - 1)));
}

struct Found {
  Model model;
  std::vector<std::uint64_t> counts;
  std::optional<double> held_back_fit;
};

/// Adds the states of `machine`, and an edge for each move that has a count.
void add_edges(const Mealy& machine, const std::vector<std::uint64_t>& counts, Found& found) {
  for (State state = 0; state < machine.state_count(); ++state)
    found.model.add_state(fmt::format("s{}", state));
  for (std::size_t cell = 0; cell < counts.size(); ++cell) {
    if (counts[cell] == 0) continue;
    const auto from = static_cast<State>(cell / machine.input_count());
    const auto input = static_cast<Input>(cell % machine.input_count());
    const auto [output, to] = machine.move(from, input);
    found.model.edges.push_back({from, to, input, found.model.has_outputs() ? output : kNone});
    found.counts.push_back(counts[cell]);
  }
}

Found find_acceptor(const Log& log, const Sample& sample, bool keep_noise, const Budget& budget) {
  check_alphabet(log, log.names, "events");
  const auto [machine, fit] = discovery::acceptor_from_cases(sample, keep_noise, budget);
  const auto accepts = [&table = machine, &sample](State state) {
    return state != kNone && table.move(state, sample.alphabet).defined();
  };
  std::vector<std::uint64_t> counts(std::size_t{machine.state_count()} * machine.input_count());
  for (const Sample::Trace& trace : sample.traces) {
    if (!accepts(machine.after(trace.events))) continue;
    State state = machine.initial();
    for (const Id event : trace.events) {
      counts[state * machine.input_count() + event] += trace.count;
      state = machine.move(state, event).to;
    }
  }
  Found found{.model = {.kind = Model::Kind::kAcceptor}, .held_back_fit = fit};
  add_edges(machine, counts, found);
  for (Model::Edge& edge : found.model.edges) edge.input = found.model.inputs.add(log.names[edge.input]);
  for (State state = 0; state < machine.state_count(); ++state)
    found.model.nodes[state].accepting = accepts(state);
  return found;
}

Found find_mealy(const Log& log, const Sample& sample, bool keep_noise, const Budget& budget) {
  Names inputs;
  Names outputs;
  discovery::Runs runs;
  for (const Log::Step& step : log.steps)
    runs.steps.push_back({inputs.add(step.input), outputs.add(step.output)});
  runs.inputs = inputs.size();
  check_alphabet(log, inputs, "inputs");
  const auto [machine, fit] = discovery::mealy_from_runs(sample, runs, keep_noise, budget);
  std::vector<std::uint64_t> counts(std::size_t{machine.state_count()} * runs.inputs);
  for (const Sample::Trace& trace : sample.traces) {
    State state = machine.initial();
    for (const Id event : trace.events) {
      const auto [input, output] = runs.steps[event];
      const Mealy::Move& move = machine.move(state, input);
      if (!move.defined()) break;
      if (move.output == output) counts[state * runs.inputs + input] += trace.count;
      state = move.to;
    }
  }
  Found found{.model = {.inputs = std::move(inputs)}, .held_back_fit = fit};
  add_edges(machine, counts, found);
  for (Model::Edge& edge : found.model.edges) edge.output = found.model.outputs.add(outputs[edge.output]);
  return found;
}

}  // namespace

Discovery discover(Log log, const DiscoverOptions& options, const Budget& budget) {
  if (log.events.empty()) throw InputError(whole(log), "there is no event to find a model from");
  sort_names(log);
  const auto plain = std::ranges::count(log.steps, "", &Log::Step::input);
  const bool has_runs = plain < std::ssize(log.steps) && !options.acceptor;
  if (has_runs && plain > 0) {
    throw InputError(whole(log),
                     "some runs have outputs and others have none; to find an acceptor of their inputs, "
                     "choose `match inputs`");
  }
  Found found =
      (has_runs ? find_mealy : find_acceptor)(log, discovery::sample_of(log), options.keep_noise, budget);
  found.model.file = "the model";
  const std::optional<Match> match = has_runs ? std::optional(Match::kBoth) : std::nullopt;
  Inquiry inquiry({"the model", std::move(found.model), match}, std::move(log));
  ExplainedCases cases = explain_cases(inquiry, {.jobs = options.jobs}, budget);
  return {std::move(inquiry), std::move(cases), std::move(found.counts), found.held_back_fit};
}

}  // namespace misstep
