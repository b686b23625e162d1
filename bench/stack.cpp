// The closest run of calls and returns with 3 faults, beside the cubic recurrences that fill every interval.
// Usage: bench_stack

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "misstep/explain/make_search.hpp"
#include "support/extended.hpp"

namespace misstep {
namespace {

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// The recurrences for this one-state machine, at unit prices. B(i, j) is the distance of events i to j from a
// balanced word: event i is dropped or given a new partner, or is paired with some event k.
std::uint32_t cubic_distance(const Word& trace, Id functions) {
  const std::size_t size = trace.size();
  std::vector<std::vector<std::uint32_t>> balanced(size + 1, std::vector<std::uint32_t>(size + 1));
  for (std::size_t i = size; i-- > 0;) {
    for (std::size_t j = i + 1; j <= size; ++j) balanced[i][j] = 1 + balanced[i + 1][j];
    for (std::size_t k = i + 1; k < size; ++k) {
      std::uint32_t pair = 2;
      for (Id call = 0; call < 2 * functions; call += 2) {
        pair = std::min<std::uint32_t>(pair, (trace[i] != call ? 1 : 0) + (trace[k] != call + 1 ? 1 : 0));
      }
      for (std::size_t j = k + 1; j <= size; ++j) {
        balanced[i][j] = std::min(balanced[i][j], pair + balanced[i + 1][k] + balanced[k + 1][j]);
      }
    }
  }
  return balanced[0][size];
}

// Each fault makes an event unknown, or swaps the function, or loses the event.
Word faulty_trace(Id functions, std::size_t length, std::uint64_t seed) {
  Random random(seed);
  Word trace = random_call_trace(functions, length, 0.52, random);
  for (int fault = 0; fault < 3; ++fault) {
    const auto place = trace.begin() + random.below(trace.size());
    const Id kind = random.below(3);
    if (kind == 2) {
      trace.erase(place);
    } else {
      *place = kind == 0 ? 2 * functions : (*place + 2) % (2 * functions);
    }
  }
  return trace;
}

void compare(Id functions, std::size_t length, std::uint64_t traces, bool with_cubic) {
  const Specification specification{"calls", calls_and_returns(functions)};
  std::vector<double> ours;
  double cubic = 0;
  std::size_t proved = 0;
  for (std::uint64_t seed = 0; seed < traces; ++seed) {
    const Word trace = faulty_trace(functions, length, seed);
    double start = cpu_seconds();
    const Explained found = make_search(specification, {})->explain(trace, 1, Budget());
    ours.push_back(cpu_seconds() - start);
    proved += found.optimal ? 1 : 0;
    start = cpu_seconds();
    if (with_cubic && cubic_distance(trace, functions) != found.explanations.at(0).cost)
      throw std::logic_error("the distances differ");
    cubic += (cpu_seconds() - start) / static_cast<double>(traces);
  }
  std::sort(ours.begin(), ours.end());
  const double median = ours[ours.size() / 2];
  fmt::print("{} functions, {} events, {} of {} proved: misstep median {:.4f} s, worst {:.4f} s", functions,
             length, proved, traces, median, ours.back());
  fmt::print("{}\n", with_cubic ? fmt::format("; cubic {:.4f} s: {:.1f}x", cubic, cubic / median) : "");
  std::fflush(stdout);
}

}  // namespace
}  // namespace misstep

int main() {
  for (const std::size_t length : {300, 3000}) misstep::compare(2, length, 3, true);
  for (const std::size_t length : {10'000, 100'000}) {
    for (const misstep::Id functions : {2, 50}) misstep::compare(functions, length, 15, false);
  }
}
