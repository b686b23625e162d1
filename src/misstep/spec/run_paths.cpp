#include "misstep/spec/run_paths.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace misstep {

RunPaths::RunPaths(const Stepper& stepper, const Run& run, const Location& where) {
  constexpr std::size_t kMostPerInput = 10'000;
  visit(stepper, 0, stepper.start());
  for (Id node = 0; node < nodes_.size(); ++node) {
    const std::size_t read = nodes_[node].read;
    if (read > reach()) furthest_ = node;
    if (nodes_.size() > kMostPerInput * (read + 1))
      throw InputError(where, "the model can follow this run in too many ways");
    follow(stepper, node, kNone, kNone);
    if (read < run.inputs.size() && run.inputs[read] < stepper.model().inputs.size()) {
      follow(stepper, node, run.inputs[read], run.outputs.empty() ? kNone : run.outputs[read]);
    }
  }
}

Word RunPaths::path() const {
  Word edges;
  for (Id node = furthest_; node != 0; node = nodes_[node].arrivals[0].first)
    edges.push_back(nodes_[node].arrivals[0].second);
  std::ranges::reverse(edges);
  return edges;
}

void RunPaths::mark(std::vector<bool>& taken) const {
  std::vector<bool> seen(nodes_.size());
  std::vector<Id> pending;
  for (Id node = 0; node < nodes_.size(); ++node) {
    if (nodes_[node].read == reach()) pending.push_back(node);
  }
  while (!pending.empty()) {
    const Id node = pending.back();
    pending.pop_back();
    if (seen[node]) continue;
    seen[node] = true;
    for (const auto& [from, edge] : nodes_[node].arrivals) {
      taken[edge] = true;
      pending.push_back(from);
    }
  }
}

Id RunPaths::visit(const Stepper& stepper, std::size_t read, const Configuration& now) {
  const Id node = keys_.add(fmt::format("{} {} {}", read, now.state, stepper.spell(now)));
  if (node == nodes_.size()) nodes_.push_back({read, now});
  return node;
}

void RunPaths::follow(const Stepper& stepper, Id node, Input input, Output output) {
  const std::size_t read = nodes_[node].read;
  for (const Id edge : stepper.enabled(nodes_[node].now, input)) {
    const Output own = stepper.model().edges[edge].output;
    if (own != kNone && output != kNone && own != output) continue;
    Configuration next = nodes_[node].now;
    stepper.take(next, edge);
    const Id target = visit(stepper, input == kNone ? read : read + 1, next);
    nodes_[target].arrivals.emplace_back(node, edge);
  }
}

}  // namespace misstep
