#include "misstep/cluster/job.hpp"

#include <fmt/core.h>

#include "misstep/base/random.hpp"

namespace misstep {

std::string job_id(const TestPlan& plan) {
  constexpr int kFirstTests = 100;
  const Model& model = *plan.model;
  const SuiteOptions& options = plan.suite_options;
  const std::optional<Id> bound = proved_state_bound(plan.grounds);
  std::uint64_t hash = 1;
  const auto add = [&](std::uint64_t value) { hash = mix(hash + 1) ^ value; };
  const auto add_text = [&](std::string_view text) {
    add(text.size());
    for (const char c : text) add(static_cast<unsigned char>(c));
  };
  add(model.initial);
  for (const Model::Edge& edge : model.edges) {
    add(std::uint64_t{edge.from} << 32 | edge.to);
    add_text(model.inputs[edge.input]);
    add_text(model.outputs[edge.output]);
  }
  if (bound)
    add_text(
        fmt::format("{} {} {} {}", plan.listed.suite->method(), *bound, options.reset_cost, options.seed));
  int seen = 0;
  plan.listed.suite->for_each([&](WordView test) {
    add(test.size());
    for (const Input input : test) add(input);
    return !bound || ++seen < kFirstTests;
  });
  return fmt::format("{:016x}", mix(hash));
}

}  // namespace misstep
