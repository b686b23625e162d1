#include "misstep/conform/plan.hpp"

#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/formats/hierarchy_file.hpp"
#include "misstep/formats/import/graphwalker.hpp"
#include "misstep/formats/suite_file.hpp"
#include "misstep/model/observable.hpp"
#include "misstep/model/unfolding.hpp"

namespace misstep {
namespace {

// For a cover, a larger model is not laid out: a diagnosis of it would take far longer than its tests.
constexpr Id kMostCoveredStates = 100'000;
constexpr std::size_t kMostCoveredCells = 10'000'000;

void set_machine(TestPlan& plan, Machine machine) {
  plan.machine = std::make_shared<const Machine>(std::move(machine));
  plan.model = {plan.machine, &plan.machine->flat()};
  plan.has_own_outputs = plan.machine->drawn().has_outputs();
  // After a reset, a probe would name the initial state.
  if (plan.observe != Observe::kOutputs)
    plan.suite_options.probe_at_start = plan.model->nodes[plan.model->initial].output;
}

std::optional<Machine> small_table(const Model& model, MachineOptions options, const Budget& budget) {
  options.max_states =
      static_cast<Id>(std::min<std::size_t>(kMostCoveredStates, kMostCoveredCells / model.inputs.size()));
  try {
    Machine machine = prepare(model, options, budget);
    if (machine.flat().states.size() <= options.max_states && machine.deterministic()) return machine;
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): too large; it was covered, so it is valid
  }
  return std::nullopt;
}

// What `prepare` makes of `Observe`, for a model that is too large to lay out.
Model with_state_outputs(Model model, bool behind_own) {
  const bool both = behind_own && model.has_outputs();
  const Names own = std::exchange(model.outputs, {});
  model.kind = Model::Kind::kMealy;
  for (Model::Edge& edge : model.edges) {
    const std::string name(import::vertex_name(model.states[edge.to]));
    edge.output = model.outputs.add(both ? own[edge.output] + " @ " + name : name);
  }
  return model;
}

// Nothing if `model` leaves a step open, as it does past a bound on a counter.
std::unique_ptr<Suite> cover_as_suite(const Cover& cover, const Machine& machine) {
  std::vector<Word> tests;
  for (const Word& edges : cover.tests) {
    Word inputs = run_of(cover, edges).inputs;
    for (Input& input : inputs) input = machine.flat().inputs.find(cover.model.inputs[input]);
    if (std::ranges::count(inputs, kNone) > 0 || machine.table().after(inputs) == kNone) return nullptr;
    if (!inputs.empty()) tests.push_back(std::move(inputs));
  }
  return stored_suite(std::move(tests), "cover");
}

void plan_cover(TestPlan& plan, const Model& model, const TestOptions& options, const MachineOptions& layout,
                const Budget& budget) {
  const Hierarchy hierarchy = read_hierarchy(model);
  Cover cover = find_cover(hierarchy, *options.cover, budget);
  if (cover.inputs == 0) {
    throw InputError({cover.model.file},
                     "no test of this model has an input, so nothing could be observed; see `misstep cover`");
  }
  const std::uint64_t gaps = cover.uncoverable.size() + cover.not_reached.size();
  plan.grounds = Coverage{goals_text(cover), cover.goals - gaps, gaps, cover.test_count};

  // The part that the tests visit will do, if the system has no way to leave it.
  const bool nested = hierarchy.size() > 1 && !cover.options.flatten;
  const bool whole = !nested || flat_size(hierarchy) <= kMostCoveredStates || may_have_choices(hierarchy);
  if (std::optional<Machine> machine =
          whole && !options.no_reset ? small_table(model, layout, budget) : std::nullopt) {
    plan.listed.suite = cover_as_suite(cover, *machine);
    if (plan.listed.suite) return set_machine(plan, std::move(*machine));
  }
  Model followed = nested && whole ? flatten(hierarchy).model : cover.model;
  plan.has_own_outputs = followed.has_outputs();
  if (plan.observe != Observe::kOutputs)
    followed = with_state_outputs(std::move(followed), plan.observe == Observe::kOutputsAndStates);
  require_answers(followed);
  plan.model = std::make_shared<const Model>(std::move(followed));
  plan.cover = std::move(cover);
}

void plan_list(TestPlan& plan, const TestOptions& options, const Budget& budget) {
  if (!options.suite_file.empty()) {
    plan.listed.suite =
        stored_suite(read_tests(options.suite_file, plan.machine->flat()),
                     options.suite_file == "-" ? "from standard input" : "from " + options.suite_file);
    return;
  }
  plan.listed = plan_suite(*plan.machine, {plan.suite_options, options.claim, options.max_inputs}, budget);
  plan.grounds = plan.listed.claim;
}

}  // namespace

TestPlan plan_tests(const Model& model, const TestOptions& options, bool probe, const Budget& budget) {
  if (options.cover && !options.suite_file.empty())
    throw UsageError("`cover` and `suite` each name the tests; give one of them");
  MachineOptions layout = options.machine;
  if (probe && layout.observe == Observe::kOutputs) layout.observe = Observe::kOutputsAndStates;
  TestPlan plan{.suite_options = options.suite, .observe = layout.observe};
  if (options.cover) {
    plan_cover(plan, model, options, layout, budget);
  } else {
    set_machine(plan, prepare(model, layout, budget));
    if (plan.machine->deterministic() && !options.no_reset) plan_list(plan, options, budget);
  }
  return plan;
}

void require_listed_tests(const TestPlan& plan, const TestOptions& options) {
  if (plan.listed.suite) return;
  throw UsageError(std::string("`suite`, `shard`, `slurm` and `checkpoint` need ") +
                   (options.no_reset ? "a reset" : "a deterministic model, small enough to lay out"));
}

}  // namespace misstep
