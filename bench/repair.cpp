// Least repairs of machines with 3 faults, beside the plain one-shot SAT encoding, from 500 and 5,000 steps.
// Usage: bench_repair [SECONDS [MODEL...]]. SECONDS limits each run of the one-shot encoding (default 30).
// Without models, it takes a random machine of 20 states. With 0 seconds, it times only misstep, 10 times a
// model.

#include "misstep/repair/repair.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <string>

#include "misstep/formats/model_file.hpp"
#include "misstep/sat/minimiser.hpp"
#include "support/faults.hpp"
#include "support/machines.hpp"

namespace misstep {
namespace {

constexpr std::size_t kFaults = 3;
constexpr std::size_t kRunLength = 25;

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// A variable for every node and state, and for every transition and target or output: all runs at once.
class OneShot {
 public:
  OneShot(const Mealy& machine, const RunTree& runs, const Budget& budget) : solver_(budget) {
    for (State state = 0; state < machine.state_count(); ++state) {
      for (Input input = 0; input < machine.input_count(); ++input)
        add_transition(machine, machine.move(state, input));
    }
    std::vector<Literals> states = {one_of(machine.state_count())};
    solver_.add({states[0][machine.initial()]});
    for (RunTree::Node node = 1; node < runs.size(); ++node) {
      budget.check();
      states.push_back(one_of(machine.state_count()));
      for (State from = 0; from < machine.state_count(); ++from) {
        const sat::Literal here = states[runs.parent(node)][from];
        const std::size_t transition = from * machine.input_count() + runs.input(node);
        solver_.add({-here, outputs_[transition][runs.output(node)]});
        for (State to = 0; to < machine.state_count(); ++to)
          solver_.add({-here, -targets_[transition][to], states[node][to]});
      }
    }
  }

  std::size_t least() {
    if (minimiser_.solve() != sat::Answer::kSatisfiable) throw OutOfBudget(Budget::reason());
    return minimiser_.lower_bound();
  }

 private:
  using Literals = std::vector<sat::Literal>;

  Literals one_of(Id count) {
    Literals literals = solver_.fresh(count);
    solver_.add_exactly_one(literals);
    return literals;
  }

  void add_transition(const Mealy& machine, const Mealy::Move& move) {
    targets_.push_back(one_of(machine.state_count()));
    outputs_.push_back(one_of(machine.output_count()));
    const sat::Literal changed = solver_.fresh();
    solver_.add({changed, targets_.back()[move.to]});
    solver_.add({changed, outputs_.back()[move.output]});
    minimiser_.add_cost(changed, 1);
  }

  sat::Solver solver_;
  sat::Minimiser minimiser_{solver_};
  std::vector<Literals> targets_;
  std::vector<Literals> outputs_;
};

struct Timed {
  RunTree runs;
  std::size_t size;
  double seconds;
};

Timed time_repair(const Mealy& machine, std::size_t steps, std::uint64_t seed) {
  Random random(seed);
  RunTree runs = random_runs(with_faults(machine, kFaults, random), steps / kRunLength, kRunLength, random);
  const double start = cpu_seconds();
  const Repairs found = least_repairs(machine, runs, {}, Budget());
  return {std::move(runs), found.repairs.at(0).size(), cpu_seconds() - start};
}

void compare(const std::string& name, const Mealy& machine, std::size_t steps, double limit) {
  const auto [runs, size, ours] = time_repair(machine, steps, 1);
  fmt::print("{}, {} states, {} steps, {} changes: misstep {:.4f} s, one-shot ", name, machine.state_count(),
             steps, size, ours);
  const double start = cpu_seconds();
  try {
    if (OneShot(machine, runs, Budget(limit)).least() != size) throw std::logic_error("the two sizes differ");
    fmt::print("{:.2f} s: {:.0f}x\n", cpu_seconds() - start, (cpu_seconds() - start) / ours);
  } catch (const OutOfBudget& error) {
    fmt::print("stopped after {:.2f} s: {}\n", cpu_seconds() - start, error.what());
  }
}

void run(double limit, const std::vector<std::string>& files) {
  std::vector<std::pair<std::string, Mealy>> machines;
  for (const std::string& file : files) machines.emplace_back(file, to_mealy(read_model(file)));
  if (files.empty())
    machines.emplace_back("random", random_mealy({.states = 20, .inputs = 5, .outputs = 4}, 1));
  std::erase_if(machines, [](const auto& each) { return !each.second.complete(); });
  std::vector<double> times;
  for (const auto& [name, machine] : machines) {
    if (limit > 0) {
      for (const std::size_t steps : {500, 5000}) compare(name, machine, steps, limit);
    } else {
      for (std::uint64_t seed = 0; seed < 10; ++seed)
        times.push_back(time_repair(machine, 5000, seed).seconds);
    }
  }
  if (times.empty()) return;
  std::sort(times.begin(), times.end());
  fmt::print("{} repairs of {} complete models from 5,000 steps: median {:.4f} s, worst {:.3f} s\n",
             times.size(), machines.size(), times[times.size() / 2], times.back());
}

}  // namespace
}  // namespace misstep

int main(int count, char** arguments) {
  misstep::run(count > 1 ? std::stod(arguments[1]) : 30, {arguments + std::min(count, 2), arguments + count});
}
