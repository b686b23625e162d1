// `misstep explain` on one long trace, from the file to the edits: beside `wc -w` on that file, and beside
// OpenFst's composition and shortest path. Usage: bench_explain [wc|tables|fst]. Needs GNU time.

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>

#include "misstep/base/budget.hpp"
#include "misstep/base/random.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/dot/writer.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

constexpr Id kEvents = 12;
constexpr Id kEdgesPerState = 3;
constexpr int kRounds = 3;

struct Size {
  Id events;
  Id states;
  Id errors;
};

/// A random deterministic acceptor, all of whose states accept, and a walk through it with some events
/// replaced.
struct Workload {
  explicit Workload(Size size) {
    Random random(1);
    Word events(kEvents);
    for (Id& event : events) event = model.inputs.add(fmt::format("event{}", model.inputs.size()));
    for (State state = 0; state < size.states; ++state) {
      model.nodes[model.add_state(fmt::format("s{}", state))].accepting = true;
      random.shuffle(events);
      for (Id edge = 0; edge < kEdgesPerState; ++edge) {
        model.edges.push_back(
            {state, edge == 0 ? (state + 1) % size.states : random.below(size.states), events[edge]});
      }
    }
    Word trace;
    for (State state = 0; trace.size() < size.events;) {
      const Model::Edge& edge = model.edges[kEdgesPerState * state + random.below(kEdgesPerState)];
      trace.push_back(edge.input);
      state = edge.to;
    }
    for (Id error = 0; error < size.errors; ++error)
      trace[random.below(trace.size())] = random.below(kEvents);
    std::string text;
    for (const Id event : trace) text.append(model.inputs[event]).push_back('\n');
    log = files.add("trace.txt", text);
    command = {misstep_program(), "explain", files.add("model.dot", write_dot(model)), log, "--json"};
  }

  Files files;
  Model model{.kind = Model::Kind::kAcceptor};
  std::string log;
  std::vector<std::string> command;
};

double children_cpu_seconds() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         1e-6 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

struct Timed : Outcome {
  double seconds = Budget::kForever;
};

Timed fastest(const std::vector<std::string>& command, int rounds) {
  Timed best;
  for (; rounds > 0; --rounds) {
    const double start = children_cpu_seconds();
    const Outcome run = run_command(command);
    if (run.status != 0 && run.status != 1) throw NoVerdict(run.err);
    best = {run, std::min(best.seconds, children_cpu_seconds() - start)};
  }
  return best;
}

void beside_wc(Size size) {
  const Workload work(size);
  const double ours = fastest(work.command, kRounds).seconds;
  const double theirs = fastest({"env", "LC_ALL=C", "wc", "-w", work.log}, kRounds).seconds;
  std::vector<std::string> measured{"time", "-q", "-f", "%M"};
  measured.insert(measured.end(), work.command.begin(), work.command.end());
  const double bytes = 1024 * std::stod(run_command(measured).err);
  fmt::print("| {} | {} | {} | {:.2f} s | {:.2f} s | {:.2f} | {:.1f} |\n", grouped(size.events), size.states,
             grouped(size.errors), ours, theirs, ours / theirs, bytes / size.events);
}

/// Two million rows with a time each. A thousand cases of five events are open at once, and one event in a
/// thousand is wrong. `row` is a format for the case, the event, the day, the time of day and a clerk.
void table_beside_wc(std::string_view title, const std::string& name, std::string text,
                     std::string_view row) {
  constexpr Id kRows = 2'000'000;
  constexpr std::array kSteps{"create order", "check stock", "pay", "pack", "ship"};
  Random random(1);
  for (Id at = 0; at < kRows; ++at) {
    const std::string clock = fmt::format("{:02}:{:02}:{:02}", at / 3600 % 24, at / 60 % 60, at % 60);
    text += fmt::format(fmt::runtime(row), at / 5000 * 1000 + at % 1000,
                        kSteps[random.chance(0.001) ? random.below(5) : at / 1000 % 5], 1 + at / 86'400,
                        clock, at % 17);
  }
  const Files files;
  const std::string log = files.add(name, text);
  const std::string steps = R"("create order" "check stock" pay pack ship)";
  const double ours =
      fastest({misstep_program(), "explain", "--regex", steps, log, "--show", "0"}, kRounds).seconds;
  const double theirs = fastest({"env", "LC_ALL=C", "wc", "-w", log}, kRounds).seconds;
  fmt::print("| {} | {:.2f} s | {:.2f} s | {:.2f} |\n", title, ours, theirs, ours / theirs);
}

void tables_beside_wc() {
  fmt::print("| Log | misstep | wc -w | Ratio |\n");
  table_beside_wc("CSV, ISO times", "log.csv", "case,event,timestamp,resource\n",
                  "order-{},{},2024-03-{:02}T{}Z,clerk {}\n");
  table_beside_wc("CSV, quoted, date and time apart", "log.csv", "Case ID;Activity;Date;Time;Resource\r\n",
                  "\"order-{}\";\"{}\";\"{:02}.03.2024\";\"{}\";\"clerk {}\"\r\n");
  table_beside_wc(
      "JSON lines", "log.jsonl", "",
      R"({{"case":"order-{}","event":"{}","timestamp":"2024-03-{:02}T{}Z","resource":"clerk {}"}})"
      "\n");
}

void beside_fst(Size size) {
  const Workload work(size);
  const Timed ours = fastest(work.command, kRounds);
  std::string edges;
  for (const Model::Edge& edge : work.model.edges)
    edges += fmt::format("{} {} {}\n", edge.from, edge.to, work.model.inputs[edge.input]);
  const auto seconds = [&](const char* way) {
    const Timed peer = fastest({MISSTEP_FST_DISTANCE, way, work.files.add("edges.txt", edges), work.log}, 1);
    if (peer.out != ours.field("/distance")) throw NoVerdict("the distances differ");
    return peer.seconds;
  };
  const double eager = seconds("eager");
  const double lazy = seconds("lazy");
  fmt::print("| {} | {} | {} | {:.3f} s | {:.1f} s | {:.1f} s | {:.0f} |\n", grouped(size.events),
             size.states, grouped(size.errors), ours.seconds, eager, lazy,
             std::min(eager, lazy) / ours.seconds);
}

}  // namespace
}  // namespace misstep

int main(int argc, char** argv) {
  using misstep::Size;
  const std::string only = argc > 1 ? argv[1] : "";
  if (only.empty() || only == "tables") misstep::tables_beside_wc();
  if (only.empty() || only == "wc") {
    fmt::print("| Events | States | Errors | misstep | wc -w | Ratio | Bytes an event |\n");
    for (const Size size :
         {Size{10'000'000, 3, 100'000}, Size{10'000'000, 30, 0}, Size{10'000'000, 30, 1000},
          Size{10'000'000, 30, 100'000}, Size{10'000'000, 300, 1000}, Size{10'000'000, 300, 100'000}}) {
      misstep::beside_wc(size);
    }
  }
  if (only.empty() || only == "fst") {
    fmt::print("| Events | States | Errors | misstep | OpenFst, eager | OpenFst, lazy | Times as fast |\n");
    for (const Size size : {Size{1'000'000, 3, 10}, Size{100'000, 30, 1000}, Size{10'000, 300, 10}})
      misstep::beside_fst(size);
  }
}
