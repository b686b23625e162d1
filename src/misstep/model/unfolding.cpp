#include "misstep/model/unfolding.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

std::uint64_t key_of(Id high, Id low) { return std::uint64_t{high} << 32 | low; }

Id carry(Id name, const Names& from, Names& to) { return name == kNone ? kNone : to.add(from[name]); }

// Unfolds all of `module` inside `parent`, and returns the flat states from which it can be left.
std::vector<State> unfold_all(const Hierarchy& hierarchy, Id module, Id parent, Unfolding& unfolding) {
  const Model& model = hierarchy[module];
  std::vector<std::vector<State>> leaves;
  for (State state = 0; state < model.states.size(); ++state) {
    const Id inner = hierarchy.modules[module].inner[state];
    const Id place = unfolding.place(parent, state);
    leaves.push_back(inner == kNone ? std::vector{unfolding.entry(place)}
                                    : unfold_all(hierarchy, inner, place, unfolding));
  }
  for (Id edge = 0; edge < model.edges.size(); ++edge) {
    for (const State from : leaves[model.edges[edge].from]) unfolding.edge(parent, edge, from);
  }
  const std::vector<bool> accepting = accepting_states(model);
  std::vector<State> exits;
  for (State state = 0; state < model.states.size(); ++state) {
    if (accepting[state]) exits.insert(exits.end(), leaves[state].begin(), leaves[state].end());
  }
  return exits;
}

}  // namespace

Origins own_origins(const Model& model) {
  Origins origins;
  for (State state = 0; state < model.states.size(); ++state) {
    origins.places.push_back({.state = state});
    origins.states.push_back(state);
  }
  for (Id edge = 0; edge < model.edges.size(); ++edge) origins.edges.push_back({.edge = edge});
  return origins;
}

Unfolding::Unfolding(const Hierarchy& hierarchy) : hierarchy_(hierarchy) {
  const Model& top = hierarchy[hierarchy.top()];
  flat_.model = {.file = top.file,
                 .kind = hierarchy.kind,
                 .variables = hierarchy.variables,
                 .variables_line = top.variables_line,
                 .end_empty = top.end_empty};
  Id edges = 0;
  for (const Hierarchy::Module& module : hierarchy.modules) {
    const Model& model = module.model;
    accepting_.push_back(accepting_states(model));
    for (const Model::Node& node : model.nodes) marked_ = marked_ || node.accepting;
    first_edges_.push_back(edges);
    edges += model.edges.size();
    flat_.model.notes.insert(flat_.model.notes.end(), model.notes.begin(), model.notes.end());
  }
  flat_.model.initial = entry(place(kNone, top.initial));
}

Id Unfolding::module_inside(Id parent) const {
  if (parent == kNone) return hierarchy_.top();
  const Origins::Place& around = flat_.origins.places[parent];
  return hierarchy_.modules[around.module].inner[around.state];
}

Id Unfolding::place(Id parent, State state) {
  const auto [known, fresh] = places_.try_emplace(key_of(parent, state), static_cast<Id>(entries_.size()));
  if (fresh) {
    flat_.origins.places.push_back({module_inside(parent), state, parent});
    entries_.push_back(kNone);
    check_size();
  }
  return known->second;
}

State Unfolding::entry(Id at) {
  if (entries_[at] == kNone) {
    const Id inner = module_inside(at);
    const State state = inner == kNone ? add_state(at) : entry(place(at, hierarchy_[inner].initial));
    entries_[at] = state;
  }
  return entries_[at];
}

State Unfolding::add_state(Id at) {
  const std::vector<Origins::Place>& places = flat_.origins.places;
  std::vector<std::string> path;
  bool accepting = marked_;
  for (Id level = at; level != kNone; level = places[level].parent) {
    path.push_back(hierarchy_[places[level].module].states[places[level].state]);
    accepting = accepting && accepting_[places[level].module][places[level].state];
  }
  std::reverse(path.begin(), path.end());
  std::string name = join(path, "/");
  Model& flat = flat_.model;
  while (flat.states.find(name) != kNone) name += '\'';
  name_bytes_ += name.size();

  const Hierarchy::Module& module = hierarchy_.modules[places[at].module];
  const Model::Node& node = module.model.nodes[places[at].state];
  const State state = flat.add_state(name, node.line);
  flat.nodes[state].accepting = accepting;
  flat.nodes[state].file = flat.texts.add(module.model.file);
  flat.nodes[state].output = carry(node.output, module.model.outputs, flat.outputs);
  if (node.chart != kNone) {
    flat.nodes[state].chart = flat.texts.add(path_beside(module.path, module.model.texts[node.chart]));
  }
  flat_.origins.states.push_back(at);
  return state;
}

Id Unfolding::edge(Id parent, Id index, State from) {
  const Id module = module_inside(parent);
  Model& flat = flat_.model;
  const auto [known, fresh] =
      edges_.try_emplace(key_of(from, first_edges_[module] + index), static_cast<Id>(flat.edges.size()));
  if (!fresh) return known->second;

  const Model& model = hierarchy_[module];
  const Model::Edge& drawn = model.edges[index];
  const State to = entry(place(parent, drawn.to));
  flat.edges.push_back({.from = from,
                        .to = to,
                        .input = carry(drawn.input, model.inputs, flat.inputs),
                        .output = flat.kind == Model::Kind::kMoore
                                      ? flat.nodes[to].output
                                      : carry(drawn.output, model.outputs, flat.outputs),
                        .line = drawn.line,
                        .cost = drawn.cost,
                        .guard = carry(drawn.guard, model.texts, flat.texts),
                        .update = carry(drawn.update, model.texts, flat.texts),
                        .push = carry(drawn.push, model.stack_symbols, flat.stack_symbols),
                        .pop = carry(drawn.pop, model.stack_symbols, flat.stack_symbols),
                        .file = flat.texts.add(model.file)});
  flat_.origins.edges.push_back({module, index});
  check_size();
  return known->second;
}

void Unfolding::check_size() const {
  if (entries_.size() + flat_.model.edges.size() <= kMaxFlatSize && name_bytes_ <= kMaxFlatNameBytes) return;
  throw InputError(
      {flat_.model.file},
      fmt::format("unfolding the modules passes the limit of {} states and transitions, or {} MiB "
                  "of state names",
                  grouped(kMaxFlatSize), kMaxFlatNameBytes >> 20));
}

FlatModel flatten(const Hierarchy& hierarchy) {
  const double size = flat_size(hierarchy);
  if (size > kMaxFlatSize) {
    throw InputError({hierarchy[hierarchy.top()].file},
                     fmt::format("with every module in every context this model has {:.3g} states and "
                                 "transitions; the limit is {}",
                                 size, grouped(kMaxFlatSize)));
  }
  Unfolding unfolding(hierarchy);
  unfold_all(hierarchy, hierarchy.top(), kNone, unfolding);
  return std::move(unfolding).take();
}

}  // namespace misstep
