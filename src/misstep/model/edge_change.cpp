#include "misstep/model/edge_change.hpp"

#include <algorithm>
#include <tuple>

namespace misstep {
namespace {

std::string name_or_empty(const Names& names, Id id) { return id == kNone ? "" : names[id]; }

Id number_or_none(Names& names, const std::string& name) { return name.empty() ? kNone : names.add(name); }

void make_change(Model& model, Model::Edge& edge, const EdgeChange& change) {
  edge.from = model.add_state(change.state);
  edge.to = model.add_state(change.to);
  edge.input = model.inputs.add(change.input);
  edge.output = model.outputs.add(change.output);
  edge.guard = number_or_none(model.texts, change.guard);
  edge.update = number_or_none(model.texts, change.update);
  edge.pop = number_or_none(model.stack_symbols, change.pop);
  edge.push = number_or_none(model.stack_symbols, change.push);
  if (edge.output != model.nodes[edge.to].output) model.kind = Model::Kind::kMealy;
}

}  // namespace

EdgeChange as_written(const Model& model, Id edge) {
  const Model::Edge& own = model.edges[edge];
  return {.edge = edge,
          .state = model.states[own.from],
          .input = name_or_empty(model.inputs, own.input),
          .output = name_or_empty(model.outputs, own.output),
          .to = model.states[own.to],
          .guard = name_or_empty(model.texts, own.guard),
          .update = name_or_empty(model.texts, own.update),
          .pop = name_or_empty(model.stack_symbols, own.pop),
          .push = name_or_empty(model.stack_symbols, own.push)};
}

EdgeChanges transitions_of(const Model& model) {
  EdgeChanges all;
  for (Id edge = 0; edge < model.edges.size(); ++edge) all.emplace_back(as_written(model, edge)).edge = kNone;
  return all;
}

bool same_machine(const Model& a, const Model& b) {
  const auto sorted = [](EdgeChanges all) {
    std::ranges::sort(all);
    return all;
  };
  return a.kind == b.kind && a.states[a.initial] == b.states[b.initial] &&
         sorted(transitions_of(a)) == sorted(transitions_of(b));
}

bool same_transition(const Model::Edge& a, const Model::Edge& b) {
  return std::tie(a.from, a.to, a.input, a.output, a.guard, a.update, a.pop, a.push) ==
         std::tie(b.from, b.to, b.input, b.output, b.guard, b.update, b.pop, b.push);
}

std::string state_name(const Model& model, State state) {
  if (state < model.states.size()) return model.states[state];
  std::string name = "new" + std::to_string(state - model.states.size() + 1);
  while (model.states.find(name) != kNone) name += '_';
  return name;
}

EdgeChanges edge_changes(const Model& model, const Names& outputs, std::span<const Change> changes) {
  const Outgoing outgoing(model);
  EdgeChanges result;
  for (const Change& change : changes) {
    const bool drawn = change.state < model.states.size() && !outgoing.of(change.state, change.input).empty();
    result.push_back({.edge = drawn ? outgoing.of(change.state, change.input).front() : kNone,
                      .state = state_name(model, change.state),
                      .input = model.inputs[change.input],
                      .output = outputs[change.move.output],
                      .to = state_name(model, change.move.to)});
  }
  return result;
}

Model mended(const Model& model, std::span<const EdgeChange> changes) {
  Model result = model;
  const Outgoing outgoing(model);
  result.statechart.reset();
  for (const EdgeChange& change : changes) {
    for (const auto& [edge, guard] : change.other_guards) result.edges[edge].guard = result.texts.add(guard);
    if (!change.variables.empty()) result.variables = change.variables;
    if (change.edge == kNone) {
      make_change(result, result.edges.emplace_back(), change);
      continue;
    }
    const Model::Edge& before = model.edges[change.edge];
    for (const Id edge : outgoing.of(before.from, before.input)) {
      if (!same_transition(model.edges[edge], before)) continue;
      make_change(result, result.edges[edge], change);
      if (change.removed) result.edges[edge].to = kNone;
    }
  }
  std::erase_if(result.edges, [](const Model::Edge& edge) { return edge.to == kNone; });
  return result;
}

}  // namespace misstep
