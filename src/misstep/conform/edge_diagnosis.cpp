#include "misstep/conform/edge_diagnosis.hpp"

#include "misstep/repair/edge_repair.hpp"
#include "misstep/spec/expand.hpp"

namespace misstep {
namespace {

// The first proposal is made for `failure` and about this many steps from all over the evidence.
std::vector<Run> sample_runs(const RunTree& tree, const Run& failure) {
  constexpr std::size_t kSteps = 3000;
  std::vector<Run> runs = {failure};
  const std::size_t stride = 1 + tree.size() / (kSteps / 4);
  std::size_t leaves = 0;
  std::size_t steps = 0;
  for (RunTree::Node node = 1; node < tree.size() && steps < kSteps; ++node) {
    if (tree.is_leaf(node) && leaves++ % stride == 0)
      steps += runs.emplace_back(tree.run_to(node)).inputs.size();
  }
  return runs;
}

std::optional<Run> first_run_not_given(const Mealy& machine, const RunTree& tree) {
  std::vector<State> states(tree.size(), machine.initial());
  for (RunTree::Node node = 1; node < tree.size(); ++node) {
    const Mealy::Move& move = machine.move(states[tree.parent(node)], tree.input(node));
    if (move.output != tree.output(node)) return tree.run_to(node);
    states[node] = move.to;
  }
  return std::nullopt;
}

std::optional<Mealy> table_of(const Model& model, Id most_states, const Budget& budget) {
  try {
    return to_mealy(expand(model, budget, most_states).model);
  } catch (const InputError&) {
    return std::nullopt;
  } catch (const OutOfBudget&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<EdgeChanges> diagnose_edges(const Mealy& table, const Oracle& oracle,
                                          const DiagnosisOptions& options, const Run& failure,
                                          const Refuter& refute, const Budget& budget) {
  const Id most_states = 1000 + 20 * table.state_count();
  Model model = *options.drawn;
  std::vector<Run> runs = sample_runs(oracle.tree(), failure);
  RepairOptions repair{.max_size = options.max_changes};
  while (true) {
    model.outputs = oracle.outputs();
    const RepairsOf<EdgeChange> found = least_edge_repairs({model, runs}, repair, budget);
    if (!found.optimal()) return std::nullopt;
    const std::optional<Mealy> guess = table_of(mended(model, found.repairs[0]), most_states, budget);
    if (!guess) return std::nullopt;
    std::optional<Run> refutation = first_run_not_given(*guess, oracle.tree());
    if (!refutation) refutation = refute(*guess);
    if (!refutation) return found.repairs[0];
    runs.push_back(std::move(*refutation));
    repair.lower_bound = found.lower_bound;
  }
}

}  // namespace misstep
