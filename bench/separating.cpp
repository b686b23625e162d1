// Separating sequences for a random machine, beside OpenFst's minimisation of the same states.
// Usage: bench_separating [STATES]. Needs fstcompile, fstconvert and fstminimize (Debian's libfst-tools).

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <string>

#include "misstep/identify/splitting_tree.hpp"
#include "support/machines.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

constexpr Id kInputs = 4;
constexpr Id kOutputs = 2;

double cpu_seconds(int who) {
  rusage usage{};
  getrusage(who, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         1e-6 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

double seconds_of(const std::vector<std::string>& command) {
  const double start = cpu_seconds(RUSAGE_CHILDREN);
  if (const Outcome run = run_command(command); run.status != 0) throw NoVerdict(run.err);
  return cpu_seconds(RUSAGE_CHILDREN) - start;
}

// An acceptor whose labels are pairs of an input and an output.
std::string fst_text(const Mealy& machine) {
  std::string text;
  for (State state = 0; state < machine.state_count(); ++state) {
    for (Input input = 0; input < kInputs; ++input) {
      const Mealy::Move& move = machine.move(state, input);
      text += fmt::format("{} {} {}\n", state, move.to, 1 + input * kOutputs + move.output);
    }
    text += fmt::format("{}\n", state);
  }
  return text;
}

void compare(Id states) {
  const Mealy machine = random_mealy({.states = states, .inputs = kInputs, .outputs = kOutputs}, 1);
  const double start = cpu_seconds(RUSAGE_SELF);
  const SplittingTree tree(machine);
  const std::vector<Word> words = tree.characterisation_set();
  const double ours = cpu_seconds(RUSAGE_SELF) - start;

  const Files files;
  seconds_of({"fstcompile", "--acceptor", files.add("m.txt", fst_text(machine)), files.path("m.fst")});
  const double copying =
      seconds_of({"fstconvert", "--fst_type=vector", files.path("m.fst"), files.path("copy.fst")});
  const double theirs = seconds_of({"fstminimize", files.path("m.fst"), files.path("minimal.fst")}) - copying;
  fmt::print(
      "{} states, {} classes, {} words\nmisstep {:.2f} s, fstminimize {:.2f} s without reading and writing: "
      "{:.2f}x\n",
      states, tree.class_count(), words.size(), ours, theirs, ours / theirs);
}

}  // namespace
}  // namespace misstep

int main(int count, char** arguments) {
  misstep::compare(count > 1 ? static_cast<misstep::Id>(std::stoul(arguments[1])) : 1'000'000);
}
