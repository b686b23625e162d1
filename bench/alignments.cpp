// Alignments of a log with a Petri net, beside pm4py's. Neither side's reading of the files is timed.
// Usage, in the project's root: bench_alignments NET.pnml LOG [PYTHON]. That Python must have pm4py.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "misstep/base/text.hpp"
#include "misstep/explain/cases.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/formats/log/log_file.hpp"
#include "misstep/formats/specification_file.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

constexpr int kRounds = 5;

std::string cases_as_json(const Log& log) {
  Json cases = Json::array();
  for (const Log::Case& of : log.cases) cases.push_back(log.names.spell(log.trace(of)));
  return json_line(cases);
}

void compare(const std::string& net, const std::string& path, const std::string& python) {
  const Specification specification = read_specification(net);
  const Log log = read_log({&path, 1}, {});
  ExplainedCases result;
  std::array<double, kRounds> times{};
  for (double& time : times) {
    const double start = now();
    result = explain_cases(Inquiry(specification, log), {.rules = {.prices = {1, 1, std::nullopt}}});
    time = now() - start;
  }
  const double ours = std::ranges::min(times);

  const Outcome peer = run_command({python, "bench/peers/alignments.py", net}, cases_as_json(log));
  if (peer.status != 0) throw NoVerdict(peer.err);
  if (!result.optimal || peer.field("/distance") != std::to_string(result.distance.value())) {
    throw NoVerdict("the distances differ");
  }
  fmt::print("| Events | Distinct traces | Distance | misstep | pm4py | Times as fast |\n");
  fmt::print("| {} | {} | {} | {:.1f} ms | {:.2f} s | {:.0f} |\n", grouped(log.events.size()),
             grouped(result.variants.size()), grouped(*result.distance), 1000 * ours, peer.number("/seconds"),
             peer.number("/seconds") / ours);
}

}  // namespace
}  // namespace misstep

int main(int argc, char** argv) {
  if (argc < 3) {
    fmt::print(stderr, "Usage: bench_alignments NET.pnml LOG [PYTHON]\n");
    return 2;
  }
  misstep::compare(argv[1], argv[2], argc > 3 ? argv[3] : "python3");
}
