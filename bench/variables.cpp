// The closest input of a machine with many Boolean variables: a least vertex cover of a random graph.
// Usage: bench_variables

#include <fmt/core.h>

#include <ctime>
#include <string>

#include "misstep/base/random.hpp"
#include "misstep/explain/make_search.hpp"
#include "misstep/formats/dot/reader.hpp"

namespace misstep {
namespace {

// Each step keeps a variable false or sets it. The last needs one end of each of 1.5 random pairs a variable.
Model cover_machine(Id variables, Random& random) {
  std::string declared;
  std::string edges;
  std::string guard = "true";
  for (Id at = 0; at < variables; ++at) {
    declared += fmt::format("v{}: bool;", at);
    edges += fmt::format("{0} -> {1} [label=keep]; {0} -> {1} [label=set do=\"v{0} = true\"];", at, at + 1);
  }
  for (Id end = 0; end < 3 * variables; ++end) {
    guard += fmt::format("{}v{}{}", end % 2 == 0 ? " && (" : " || ", random.below(variables),
                         end % 2 == 0 ? "" : ")");
  }
  return read_dot(
      fmt::format("digraph {{ vars=\"{}\"; __start -> 0; {} {} -> done [label=check guard=\"{}\"];"
                  "done [shape=doublecircle] }}",
                  declared, edges, variables, guard),
      "cover.dot");
}

void measure(Id variables) {
  fmt::print("{} variables:", variables);
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    Random random(seed);
    const Model model = cover_machine(variables, random);
    Word trace(variables, model.inputs.find("keep"));
    trace.push_back(model.inputs.find("check"));
    const Specification specification{"cover", model};
    const std::clock_t start = std::clock();
    const Explained found = make_search(specification, {})->explain(trace, 1, Budget(20));
    fmt::print("  distance {}{} in {:.2f} s;",
               found.explanations.empty() ? "?" : std::to_string(found.explanations[0].cost),
               found.optimal ? "" : ", unproved,",
               static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  fmt::print("\n");
}

}  // namespace
}  // namespace misstep

int main() {
  for (const misstep::Id variables : {20, 80, 200}) misstep::measure(variables);
}
