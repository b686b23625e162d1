#include "misstep/repair/edge_repair.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "misstep/formats/dot/reader.hpp"
#include "misstep/formats/dot/writer.hpp"
#include "misstep/repair/replay.hpp"
#include "support/extended.hpp"
#include "support/sanitizer.hpp"

namespace misstep {
namespace {

using Selection = EdgeChoices::Selection;

bool gives_rest(const Stepper& stepper, const Configuration& now, const Run& run, std::size_t at,
                bool deterministic) {
  if (at == run.inputs.size()) return true;
  const std::vector<Id> edges = stepper.enabled(now, run.inputs[at]);
  if (deterministic && edges.size() > 1) return false;
  return std::ranges::any_of(edges, [&](Id edge) {
    Configuration next = now;
    return stepper.model().edges[edge].output == run.outputs[at] && stepper.take(next, edge) &&
           gives_rest(stepper, next, run, at + 1, deterministic);
  });
}

bool gives_runs(const Model& model, const EdgeProblem& problem) {
  const Stepper stepper(model);
  return std::ranges::all_of(problem.runs, [&](const Run& run) {
    return gives_rest(stepper, stepper.start(), run, 0, problem.deterministic);
  });
}

// Tries every option of every field, for up to `changes` of the edges from `first` on.
bool is_repairable(const EdgeProblem& problem, const EdgeChoices& choices, Selection selection,
                   std::size_t first, std::size_t changes) {
  if (changes == 0 || first == choices.edges().size())
    return gives_runs(choices.model_after(selection), problem);
  if (is_repairable(problem, choices, selection, first + 1, changes)) return true;
  const EdgeChoices::Edge& edge = choices.edges()[first];
  std::fill(selection.begin() + edge.output, selection.begin() + edge.end, 0);
  for (Id field = edge.output; field < edge.end;) {
    if (is_repairable(problem, choices, selection, first + 1, changes - 1)) return true;
    for (field = edge.output; field < edge.end && ++selection[field] == choices.fields()[field].options;)
      selection[field++] = 0;
  }
  return false;
}

// Two states. Input `a` has two edges, which the variable or the stack tells apart unless there are
// `choices`.
Model small_machine(bool stack, bool choices, Random& random) {
  const auto any = [&](const std::vector<std::string>& texts) { return texts[random.below(texts.size())]; };
  std::string text = stack ? "digraph {" : "digraph { vars=\"on: bool\";";
  text += "__start -> p; q;";
  for (const std::string state : {"p", "q"}) {
    const auto add = [&](const std::string& input, const std::string& condition) {
      text += state + " -> " + any({"p", "q"}) + " [label=\"" + input + any({"/x\" ", "/y\" "}) + condition +
              ' ' + (stack ? any({"", "push=X"}) : any({"", "do=\"on = !on\"", "do=\"on = true\""})) + "];";
    };
    add("a", stack ? "pop=X" : "guard=on");
    if (choices || !stack) add("a", choices ? "" : "guard=\"!on\"");
    add("b", "");
  }
  Model model = read_dot(text + "}", "small.dot");
  for (const char* output : {"x", "y"}) model.outputs.add(output);
  return model;
}

TEST(EdgeRepairs, AreAsSmallAsEnumerationFinds) {
  std::vector<int> sizes(10);
  for (std::uint64_t seed = 0; seed < seed_count(120U); ++seed) {
    Random random(seed);
    const bool choices = seed % 3 == 0;
    const Model model = small_machine(seed % 2 == 0, choices, random);
    Model system = small_machine(seed % 2 == 0, choices, random);
    system.outputs = model.outputs;
    SCOPED_TRACE(std::to_string(seed) + write_dot(model));
    const std::vector<misstep::Run> runs = random_model_runs(system, 2, 8, random);
    const EdgeProblem problem{model, runs, !choices};
    const auto found = least_edge_repairs(problem, {.top = seed % 4 == 0 ? 3U : 1U}, Budget());

    ASSERT_TRUE(found.optimal());
    const std::size_t size = found.repairs.at(0).size();
    ++sizes[size];
    for (const EdgeChanges& changes : found.repairs) {
      EXPECT_EQ(changes.size(), size);
      EXPECT_EQ(std::ranges::count(found.repairs, changes), 1);
      EXPECT_TRUE(gives_runs(mended(model, changes), problem));
    }
    if (size == 0) continue;
    const EdgeChoices all(problem, 0, Budget());
    EXPECT_FALSE(is_repairable(problem, all, all.unchanged(), 0, std::min<std::size_t>(size - 1, 2)));
    if (size > 1) {
      EXPECT_EQ(least_edge_repairs(problem, {.max_size = size - 1}, Budget()).verdict,
                RepairVerdict::kTooLarge);
    }
  }
  EXPECT_GT(std::min({sizes[1], sizes[2], sizes[3]}), case_count(5));
}

TEST(EdgeRepairs, FindAWrongPushUnderADeepStack) {
  const auto machine = [](const std::string& pushed) {
    return read_dot(
        R"(digraph { __start -> s; s -> s [label="f / ok" push=F]; s -> s [label="g / ok" push=)" + pushed +
            R"(]; s -> s [label="return / f" pop=F]; s -> s [label="return / g" pop=G] })",
        "calls.dot");
  };
  const Model model = machine("F");
  misstep::Run run{{1}, {0}};
  for (const auto& [input, output] : {std::pair<Id, Id>{0, 0}, {2, 1}}) {
    run.inputs.insert(run.inputs.end(), 12, input);
    run.outputs.insert(run.outputs.end(), 12, output);
  }
  run.inputs.push_back(2);
  run.outputs.push_back(2);
  const std::vector runs = {run};
  const auto found = least_edge_repairs({model, runs}, {.top = 5}, Budget());
  ASSERT_TRUE(found.optimal());
  EXPECT_EQ(found.repairs, std::vector<EdgeChanges>{{as_written(machine("G"), 1)}});
  EXPECT_TRUE(found.all_listed);
}

TEST(EdgeRepairs, AddAnEdgeWhereNoGuardHoldsAndAStateWhereNoneWillDo) {
  Model model = read_dot(
      R"(digraph { vars="on: bool"; __start -> s; s -> s [label="a / x" guard="!on" do="on = true"] })",
      "m.dot");
  const Output y = model.outputs.add("y");
  std::vector<misstep::Run> runs = {{{0, 0, 0}, {0, y, 0}}};
  EXPECT_EQ(least_edge_repairs({model, runs}, {}, Budget()).repairs.at(0),
            (EdgeChanges{{kNone, "s", "a", "y", "s", "!(!on)", "on = false"}}));

  runs = {{{0, 0, 0, 0}, {0, y, y, 0}}};
  EXPECT_EQ(least_edge_repairs({model, runs}, {}, Budget()).verdict, RepairVerdict::kImpossible);
  const auto larger = least_edge_repairs({model, runs}, {.add_states = 1}, Budget());
  ASSERT_TRUE(larger.optimal());
  EXPECT_EQ(larger.repairs[0].size(), 2U);
  EXPECT_TRUE(gives_runs(mended(model, larger.repairs[0]), {model, runs}));
  EXPECT_EQ(least_edge_repairs({model, runs}, {}, Budget(0)).verdict, RepairVerdict::kUnproved);
}

TEST(HasChoices, LooksAtGuardsAndTheStack) {
  const auto has = [](const std::string& edges) {
    const Model model = read_dot(
        "digraph { vars=\"n: 0..5\"; edge [label=\"a / x\"]; __start -> s [label=\"\"];" + edges + "}",
        "m.dot");
    return has_choices(Stepper(model));
  };
  EXPECT_FALSE(has(R"(s -> s [guard="n < 3" do="n++" push=X]; s -> t [guard="n >= 3"])"));
  EXPECT_TRUE(has(R"(s -> s [guard="n <= 3" do="n++"]; s -> t [guard="n >= 3"])"));
  EXPECT_FALSE(has(R"(s -> s [push=X]; s -> t [pop=Y])"));
  EXPECT_TRUE(has(R"(s -> s [push=X]; s -> t [pop=X])"));
}

}  // namespace
}  // namespace misstep
