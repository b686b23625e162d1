// `misstep test` on a process that answers at once, beside a bare loop that writes and reads as many lines.
// Usage: bench_pipe. It is also that process: `bench_pipe play`.

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

#include "misstep/base/process.hpp"
#include "misstep/formats/dot/writer.hpp"
#include "support/machines.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

constexpr int kRounds = 3;

/// Its inputs and outputs are named by a letter and one digit.
Mealy played_machine() { return random_mealy({.states = 150, .inputs = 10, .outputs = 10}, 1); }

/// One read and one write for each line.
void play() {
  const Mealy machine = played_machine();
  State state = machine.initial();
  for (std::array<char, 64> line{}; read(STDIN_FILENO, line.data(), line.size()) > 0;) {
    const Mealy::Move move =
        line[0] == 'i' ? machine.move(state, line[1] - '0') : Mealy::Move{0, machine.initial()};
    state = move.to;
    const std::array reply{'o', static_cast<char>('0' + move.output), '\n'};
    if (write(STDOUT_FILENO, reply.data(), reply.size()) < 0) return;
  }
}

double bare_seconds(const std::string& self, double lines) {
  const double start = now();
  const Pipe in, out;
  const Process player({{self, "play"}}, {.in = in.read.get(), .out = out.write.get()});
  std::array<char, 64> reply{};
  for (auto left = static_cast<long>(lines); left > 0; --left) {
    if (write(in.write.get(), "i1\n", 3) < 0 || read(out.read.get(), reply.data(), reply.size()) <= 0)
      throw NoVerdict("the player has gone");
  }
  return now() - start;
}

/// The program of an adapter file stays on its pseudo-terminal.
double terminal_seconds(const std::string& self, std::vector<std::string> command) {
  const Files files;
  const std::string adapter = fmt::format(
      "command = ['{}', 'play']\ninputs.'*' = '${{input}}'\nreset = {{ by = 'send', send = ['reset'] }}",
      std::filesystem::absolute(self).string());
  command.insert(command.end(), {"--adapter", files.add("adapter.toml", adapter)});
  const double start = now();
  const Outcome run = run_misstep(command);
  if (run.status != 0) throw NoVerdict(run.out + run.err);
  return now() - start;
}

void compare(const std::string& self, const std::string& method, const std::string& extra_states) {
  const Files files;
  const std::string model = files.add("model.dot", write_dot(named(played_machine())));
  double ours = Budget::kForever;
  double planning = Budget::kForever;
  double bare = Budget::kForever;
  double lines = 0;
  for (int round = 0; round < kRounds; ++round) {
    const double start = now();
    run_misstep({"suite", model, "--count", "--method", method, "--extra-states", extra_states});
    const double planned = now();
    const Outcome run = run_misstep({"test", model, "--json", "--method", method, "--extra-states",
                                     extra_states, "--reset", "reset", "--", self, "play"});
    ours = std::min(ours, now() - planned);
    planning = std::min(planning, planned - start);
    if (run.status != 0) throw NoVerdict(run.out + run.err);
    lines = run.number("/tests") + run.number("/inputs");
    bare = std::min(bare, bare_seconds(self, lines));
  }
  const double terminal =
      terminal_seconds(self, {"test", model, "--method", method, "--extra-states", extra_states});
  fmt::print(
      "{}, {} extra: {} lines; test {:.2f} s, suite alone {:.2f} s, bare loop {:.2f} s: {:.2f}x; on a "
      "terminal {:.2f} s\n",
      method, extra_states, lines, ours, planning, bare, ours / bare, terminal);
  std::fflush(stdout);
}

}  // namespace
}  // namespace misstep

int main(int count, char** arguments) {
  if (count > 1) {
    misstep::play();
  } else {
    misstep::compare(arguments[0], "ads", "1");
    misstep::compare(arguments[0], "auto", "1");
    misstep::compare(arguments[0], "auto", "2");
  }
}
