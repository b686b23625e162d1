#include "misstep/repair/replay.hpp"

#include <algorithm>
#include <tuple>

#include "misstep/model/edge_change.hpp"

namespace misstep {
namespace {

struct ConfigurationOrder {
  bool operator()(const Configuration& a, const Configuration& b) const {
    return std::tie(a.state, a.values, a.stack) < std::tie(b.state, b.values, b.stack);
  }
};

bool all_the_same(const Model& model, const std::vector<Id>& edges) {
  return std::ranges::all_of(
      edges, [&](Id edge) { return same_transition(model.edges[edge], model.edges[edges[0]]); });
}

}  // namespace

bool has_choices(const Stepper& stepper) {
  constexpr std::size_t kMostConfigurations = 20'000;
  constexpr std::size_t kDeepestStack = 100;
  std::set<Configuration, ConfigurationOrder> seen = {stepper.start()};
  std::vector<const Configuration*> queue = {&*seen.begin()};
  for (std::size_t at = 0; at < queue.size(); ++at) {
    for (Input input = 0; input < stepper.model().inputs.size(); ++input) {
      const std::vector<Id> edges = stepper.enabled(*queue[at], input);
      if (!all_the_same(stepper.model(), edges)) return true;
      if (edges.empty() || queue.size() == kMostConfigurations || queue[at]->stack.size() > kDeepestStack)
        continue;
      Configuration next = *queue[at];
      stepper.take(next, edges[0]);
      if (const auto [place, added] = seen.insert(std::move(next)); added) queue.push_back(&*place);
    }
  }
  return false;
}

bool Replay::step_alone(Configuration& now, Input input, Output output) const {
  const std::vector<Id> edges = stepper_.enabled(now, input);
  return edges.size() == 1 && stepper_.model().edges[edges[0]].output == output &&
         stepper_.take(now, edges[0]);
}

bool Replay::step_all(std::vector<Configuration>& all, Input input, Output output) const {
  std::set<Configuration, ConfigurationOrder> reached;
  for (const Configuration& now : all) {
    budget_.check();
    const std::size_t bytes =
        2 * sizeof now + now.values.size() * sizeof(Value) + now.stack.size() * sizeof(Id);
    if (4 * bytes * reached.size() > budget_.memory())
      throw OutOfBudget("a run's paths no longer fit in memory");
    for (const Id edge : stepper_.outgoing().of(now.state, input)) {
      if (stepper_.model().edges[edge].output != output) continue;
      if (Configuration next = now; stepper_.take(next, edge)) reached.insert(std::move(next));
    }
  }
  all.assign(reached.begin(), reached.end());
  return !all.empty();
}

std::size_t Replay::steps_given(const Run& run, Places* visited) const {
  budget_.check();
  std::vector<Configuration> all = {stepper_.start()};
  for (std::size_t at = 0; at < run.inputs.size(); ++at) {
    if (visited != nullptr) {
      for (const Configuration& now : all) visited->emplace(now.state, run.inputs[at]);
    }
    const bool given = deterministic_ ? step_alone(all[0], run.inputs[at], run.outputs[at])
                                      : step_all(all, run.inputs[at], run.outputs[at]);
    if (!given) return at;
  }
  return run.inputs.size();
}

}  // namespace misstep
