#include "support/extended.hpp"

#include <array>
#include <string>

#include "misstep/spec/variables.hpp"

namespace misstep {

Model random_extended_acceptor(const Features& features, Random& random) {
  constexpr std::array kGuards = {"on", "!on", "n < 1", "n != 0 || on", "n > -1 && !on"};
  constexpr std::array kUpdates = {"on = !on", "n++", "n -= 1", "n = 0; on = true", "n = n * n; on = n == 1"};
  Model model{.kind = Model::Kind::kAcceptor};
  const Id states = 1 + random.below(3);
  for (Id state = 0; state < states; ++state) model.add_state("s" + std::to_string(state));
  model.nodes[random.below(states)].accepting = random.chance(0.6);
  for (const char* event : {"a", "b", "c"}) model.inputs.add(event);
  if (features.variables) model.variables = "on: bool; n: -1..2";
  model.end_empty = features.stack && random.chance(0.6);
  for (Id count = 3 * states + random.below(4); count > 0; --count) {
    Model::Edge edge{random.below(states), random.below(states), random.below(3)};
    if (features.silent && random.chance(0.15)) edge.input = kNone;
    if (features.stack && random.chance(0.4))
      edge.push = model.stack_symbols.add(random.chance(0.5) ? "X" : "Y");
    if (features.stack && random.chance(0.4))
      edge.pop = model.stack_symbols.add(random.chance(0.5) ? "X" : "Y");
    if (features.variables && random.chance(0.4))
      edge.guard = model.texts.add(kGuards[random.below(kGuards.size())]);
    if (features.variables && random.chance(0.5))
      edge.update = model.texts.add(kUpdates[random.below(kUpdates.size())]);
    model.edges.push_back(edge);
  }
  return model;
}

Model calls_and_returns(Id functions) {
  Model model{.kind = Model::Kind::kAcceptor, .end_empty = true};
  model.add_state("running");
  for (Id function = 0; function < functions; ++function) {
    const std::string name = "f" + std::to_string(function);
    const Id symbol = model.stack_symbols.add(name);
    model.edges.push_back({.from = 0, .to = 0, .input = model.inputs.add("call_" + name), .push = symbol});
    model.edges.push_back({.from = 0, .to = 0, .input = model.inputs.add("return_" + name), .pop = symbol});
  }
  return model;
}

Word random_call_trace(Id functions, std::size_t length, double chance_to_return, Random& random) {
  Word trace;
  Word stack;
  while (trace.size() + stack.size() < length || !stack.empty()) {
    if (!stack.empty() && (trace.size() + stack.size() >= length || random.chance(chance_to_return))) {
      trace.push_back(2 * stack.back() + 1);
      stack.pop_back();
    } else {
      stack.push_back(random.below(functions));
      trace.push_back(2 * stack.back());
    }
  }
  return trace;
}

std::vector<Run> random_model_runs(const Model& model, std::size_t count, std::size_t length,
                                   Random& random) {
  const Stepper stepper(model);
  std::vector<Run> runs(count);
  for (Run& run : runs) {
    Configuration now = stepper.start();
    for (std::size_t step = 0; step < length; ++step) {
      const std::vector<Id> edges = stepper.enabled(now, random.below(model.inputs.size()));
      if (edges.empty()) continue;
      const Id edge = edges[random.below(edges.size())];
      stepper.take(now, edge);
      run.inputs.push_back(model.edges[edge].input);
      run.outputs.push_back(model.edges[edge].output);
    }
  }
  return runs;
}

}  // namespace misstep
