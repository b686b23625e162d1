#include "misstep/model/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "misstep/base/text.hpp"

namespace misstep {

State Model::add_state(std::string_view name, std::size_t line) {
  const State state = states.add(name);
  if (state == nodes.size()) nodes.push_back({.line = static_cast<std::uint32_t>(line)});
  return state;
}

State Model::state_named(std::string_view name) const {
  const State state = states.find(name);
  if (state != kNone) return state;
  throw InputError(
      {file}, fmt::format("there is no state {}; the states are {}", excerpt(name), list_some(states.all())));
}

bool Model::has_variables() const {
  return !variables.empty() || std::any_of(edges.begin(), edges.end(), [](const Edge& edge) {
    return edge.guard != kNone || edge.update != kNone;
  });
}

bool Model::has_modules() const {
  return std::any_of(nodes.begin(), nodes.end(), [](const Node& node) { return node.module != kNone; });
}

bool Model::has_charts() const {
  return std::any_of(nodes.begin(), nodes.end(), [](const Node& node) { return node.chart != kNone; });
}

std::vector<bool> accepting_states(const Model& model) {
  std::vector<bool> accepting;
  accepting.reserve(model.nodes.size());
  for (const Model::Node& node : model.nodes) accepting.push_back(node.accepting);
  if (std::find(accepting.begin(), accepting.end(), true) == accepting.end()) accepting.flip();
  return accepting;
}

Outgoing::Outgoing(const Model& model) : first_(model.states.size() + 1), edges_(model.edges.size()) {
  for (const Model::Edge& edge : model.edges) ++first_[edge.from + 1];
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  std::vector<Id> next = first_;
  for (Id edge = 0; edge < model.edges.size(); ++edge) edges_[next[model.edges[edge].from]++] = edge;
  for (State state = 0; state < model.states.size(); ++state) {
    std::sort(edges_.begin() + first_[state], edges_.begin() + first_[state + 1], [&](Id a, Id b) {
      return std::pair(model.edges[a].input, a) < std::pair(model.edges[b].input, b);
    });
  }
  inputs_.reserve(edges_.size());
  for (const Id edge : edges_) inputs_.push_back(model.edges[edge].input);
}

std::span<const Id> Outgoing::of(State state) const {
  return std::span(edges_).subspan(first_[state], first_[state + 1] - first_[state]);
}

std::span<const Id> Outgoing::of(State state, Input input) const {
  const auto [first, last] =
      std::equal_range(inputs_.begin() + first_[state], inputs_.begin() + first_[state + 1], input);
  return std::span(edges_).subspan(static_cast<std::size_t>(first - inputs_.begin()),
                                   static_cast<std::size_t>(last - first));
}

bool is_deterministic(const Model& model) {
  const Outgoing outgoing(model);
  return std::all_of(model.edges.begin(), model.edges.end(), [&](const Model::Edge& edge) {
    const Model::Edge& first = model.edges[outgoing.of(edge.from, edge.input).front()];
    return edge.input != kNone && first.to == edge.to && first.output == edge.output;
  });
}

Mealy to_mealy(const PlainModel& model) {
  if (std::size_t{model.states.size()} * model.inputs.size() > kMaxTableCells) {
    throw InputError({model.file},
                     fmt::format("{} times {} is over the limit of {}", counted(model.states.size(), "state"),
                                 counted(model.inputs.size(), "input"), grouped(kMaxTableCells)));
  }
  const std::vector<bool> accepting = accepting_states(model);
  Mealy machine(model.states.size(), model.inputs.size());
  machine.set_initial(model.initial);
  for (const Model::Edge& edge : model.edges) {
    if (edge.input == kNone)
      throw InputError(model.where(edge), "this edge has no input; a deterministic machine is needed here");
    const Mealy::Move move{model.has_outputs() ? edge.output : Output{accepting[edge.to]}, edge.to};
    const Mealy::Move& earlier = machine.move(edge.from, edge.input);
    if (earlier.defined() && earlier != move) {
      const Model::Edge& first = model.edges[Outgoing(model).of(edge.from, edge.input).front()];
      throw InputError(
          model.where(edge),
          fmt::format("state {} already has another transition for {}, on line {}; a deterministic "
                      "machine is needed here",
                      excerpt(model.states[edge.from]), excerpt(model.inputs[edge.input]), first.line));
    }
    machine.set(edge.from, edge.input, move);
  }
  return machine;
}

Model to_model(const Mealy& machine, Names inputs, Names outputs, Names states) {
  Model model{.states = std::move(states), .inputs = std::move(inputs), .outputs = std::move(outputs)};
  for (Id number = 0; model.states.size() < machine.state_count(); ++number)
    model.states.add(fmt::format("s{}", number));
  model.nodes.resize(model.states.size());
  model.initial = machine.initial();
  for (State state = 0; state < machine.state_count(); ++state) {
    for (Input input = 0; input < machine.input_count(); ++input) {
      const Mealy::Move& move = machine.move(state, input);
      if (move.defined()) model.edges.push_back({state, move.to, input, move.output});
    }
  }
  return model;
}

}  // namespace misstep
