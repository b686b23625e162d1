#include "misstep/conform/diagnosis/departures.hpp"

#include <set>
#include <tuple>
#include <utility>
#include <vector>

namespace misstep {
namespace {

/// Walks the tree beside `model`, breadth first, and tells `departs` of each node that the model does not
/// give. It ends when that returns false, and then returns false too.
template <class Departs>
bool walk_beside(const RunTree& tree, const Mealy& model, State start, const Departs& departs) {
  std::vector<std::pair<RunTree::Node, State>> queue{{RunTree::kRoot, start}};
  bool going = true;
  for (std::size_t at = 0; at < queue.size() && going; ++at) {
    const State state = queue[at].second;
    tree.for_each_child(queue[at].first, [&](RunTree::Node child) {
      const Mealy::Move& move = model.move(state, tree.input(child));
      if (move.output == tree.output(child)) {
        queue.emplace_back(child, move.to);
      } else {
        going = going && departs(child, move.output);
      }
    });
  }
  return going;
}

}  // namespace

Differences observed_differences(const Mealy& model, const Names& inputs, const Oracle& oracle) {
  const RunTree& tree = oracle.tree();
  const Names& outputs = oracle.outputs();
  Differences differences;
  std::set<std::tuple<Input, Output, Output>> seen;
  walk_beside(tree, model, model.initial(), [&](RunTree::Node node, Output expected) {
    if (expected == kNone || !seen.emplace(tree.input(node), expected, tree.output(node)).second) return true;
    Run run = tree.run_to(node);
    run.outputs.pop_back();
    differences.found.push_back({inputs[tree.input(node)],
                                 {outputs[expected], outputs[tree.output(node)]},
                                 inputs.spell(run.inputs),
                                 outputs.spell(run.outputs)});
    return true;
  });
  return differences;
}

State fitting_start(const Mealy& model, const Oracle& oracle) {
  for (State state = 0; state < model.state_count(); ++state) {
    if (walk_beside(oracle.tree(), model, state, [](RunTree::Node, Output) { return false; })) return state;
  }
  return kNone;
}

}  // namespace misstep
