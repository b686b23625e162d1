// Least repairs of machines with 3 faults, beside the plain one-shot SAT encoding, from 500 and 5,000 steps.
// Usage: bench_repair [SECONDS [MODEL...]]. SECONDS limits each run of the one-shot encoding (default 30).
// With 0, it times only misstep, on many seeds and also with more faults. The default model is random.

#include "misstep/repair/repair.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <string>

#include "misstep/formats/model_file.hpp"
#include "misstep/formats/plain_model.hpp"
#include "misstep/sat/minimiser.hpp"
#include "support/faults.hpp"
#include "support/machines.hpp"

namespace misstep {
namespace {

constexpr double kLimit = 10;  // seconds for one repair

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
    if (minimiser_.solve() != sat::Answer::kSatisfiable) throw OutOfBudget(Budget().reason());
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

struct Workload {
  std::size_t faults;
  std::size_t runs;
  std::size_t length;
};

struct Timed {
  RunTree runs;
  Repairs found;
  double seconds;
};

Timed time_repair(const Mealy& machine, const Workload& load, std::uint64_t seed) {
  Random random(seed);
  RunTree runs = random_runs(with_faults(machine, load.faults, random), load.runs, load.length, random);
  const double start = cpu_seconds();
  Repairs found = least_repairs(machine, runs, {}, Budget(kLimit));
  return {std::move(runs), std::move(found), cpu_seconds() - start};
}

// Takes the first seed at which the runs show all 3 faults.
void compare(const std::string& name, const Mealy& machine, std::size_t count, double limit) {
  for (std::uint64_t seed = 0; seed < 10'000; ++seed) {
    const auto [runs, found, ours] = time_repair(machine, {3, count, 25}, seed);
    if (!found.optimal() || found.lower_bound < 3) continue;
    fmt::print("{}, {} states, {} steps: misstep {:.4f} s, one-shot ", name, machine.state_count(),
               25 * count, ours);
    const double start = cpu_seconds();
    try {
      if (OneShot(machine, runs, Budget(limit)).least() != 3) throw std::logic_error("the two sizes differ");
      fmt::print("{:.2f} s: {:.0f}x\n", cpu_seconds() - start, (cpu_seconds() - start) / ours);
    } catch (const OutOfBudget& error) {
      fmt::print("stopped after {:.2f} s: {}\n", cpu_seconds() - start, error.what());
    }
    return;
  }
}

using Machines = std::vector<std::pair<std::string, Mealy>>;

void survey(const Machines& machines, const Workload& load, std::uint64_t seeds) {
  std::vector<double> times;
  std::size_t proved = 0;
  std::size_t largest = 0;
  std::size_t total = 0;
  for (const auto& [name, machine] : machines) {
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
      const auto [runs, found, seconds] = time_repair(machine, load, seed);
      times.push_back(seconds);
      proved += found.optimal() ? 1 : 0;
      largest = std::max(largest, found.lower_bound);
      total += found.lower_bound;
    }
  }
  std::ranges::sort(times);
  fmt::print(
      "{} faults, {} runs of {}: {} of {} proved, {:.1f} changes on average and up to {}; median {:.4f} s, "
      "worst {:.3f} s\n",
      load.faults, load.runs, load.length, proved, times.size(),
      static_cast<double>(total) / static_cast<double>(times.size()), largest, times.at(times.size() / 2),
      times.back());
}

void run(double limit, const std::vector<std::string>& files) {
  Machines machines;
  for (const std::string& file : files) machines.emplace_back(file, to_mealy(plain_model(read_model(file))));
  if (files.empty())
    machines.emplace_back("random", random_mealy({.states = 20, .inputs = 5, .outputs = 4}, 1));
  std::erase_if(machines, [](const auto& each) { return !each.second.complete(); });
  if (limit == 0) {
    survey(machines, {3, 200, 25}, 30);
    survey(machines, {3, 1, 5000}, 10);
    survey(machines, {10, 200, 25}, 1);
    return;
  }
  for (const auto& [name, machine] : machines) {
    for (const std::size_t count : {20, 200}) compare(name, machine, count, limit);
  }
}

}  // namespace
}  // namespace misstep

int main(int count, char** arguments) {
  misstep::run(count > 1 ? std::stod(arguments[1]) : 30, {arguments + std::min(count, 2), arguments + count});
}
