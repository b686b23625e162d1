#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "misstep/cover/cover.hpp"
#include "misstep/machine/machine.hpp"
#include "misstep/statechart/lay_out.hpp"
#include "statechart/played.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

/// Two regions and a state outside them, with a counter, a choice and arrows that may compete.
std::string random_diagram(std::uint64_t seed) {
  Random random(seed);
  const auto label = [&] {
    return fmt::format("e{}{} / o{}{}", random.below(3),
                       random.chance(0.4) ? fmt::format(" [n < {}]", 1 + random.below(2)) : "",
                       random.below(3), random.chance(0.5) ? ", n = (n + 1) % 3" : "");
  };
  std::string text = "%% vars: n: 0..2\nstate c <<choice>>\n[*] --> out\nstate both {\n";
  for (const char region : {'a', 'b'}) {
    text += fmt::format("[*] --> {}0\n", region);
    for (int left = 3; left > 0; --left)
      text += fmt::format("{0}{1} --> {0}{2}: {3}\n", region, random.below(3), random.below(3), label());
    text += region == 'a' ? "--\n" : "}\n";
  }
  return text + fmt::format("out --> c: {}\nc --> both: [n != 2]\nc --> out: [else]\nboth --> out: {}\n",
                            label(), label());
}

TEST(GuardedForm, HasTheStepsOfTheInterpreter) {
  int compared = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(random_diagram(seed));
    const Model model = mermaid_chart(random_diagram(seed));
    const Stepper stepper(model);
    Interpreter interpreter(*model.statechart);
    for (const ChartState& state : lay_out(*model.statechart).configurations) {
      const Configuration now{model.state_named(interpreter.observed(state)), state.values};
      for (Input input = 0; input < model.inputs.size(); ++input) {
        std::set<std::string> expected;
        for (const ChartStep& step : interpreter.step(state, input)) {
          if (step.kind == ChartStep::Kind::kTaken)
            expected.insert(step.output + " " + interpreter.spell(step.to));
        }
        std::set<std::string> found;
        for (const Id edge : stepper.enabled(now, input)) {
          Configuration next = now;
          stepper.take(next, edge);
          found.insert(model.outputs[model.edges[edge].output] + " " + stepper.spell(next));
        }
        ASSERT_EQ(found, expected);
        compared += int{found.size() > 1};
      }
    }
  }
  EXPECT_GT(compared, 20) << "too few steps had a choice";
}

TEST(ChartCover, TakesJustTheArrowsThatSomeRunTakes) {
  int with_gaps = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(random_diagram(seed));
    const Model model = mermaid_chart(random_diagram(seed));
    const Statechart& chart = *model.statechart;
    std::set<std::size_t> dead;
    for (const Statechart::Arrow& arrow : chart.arrows) {
      if (chart.nodes[arrow.from].name != "[*]") dead.insert(arrow.line);
    }
    for (const std::vector<Id>& arrows : lay_out(chart).arrows) {
      for (const Id arrow : arrows) dead.erase(chart.arrows[arrow].line);
    }
    std::set<std::size_t> gaps;
    for (const Gap& gap : find_cover(model, {}).uncoverable) gaps.insert(gap.where.line);
    ASSERT_EQ(gaps, dead);
    with_gaps += int{!gaps.empty()};
  }
  EXPECT_GT(with_gaps, 10);
}

TEST(ChartCover, NeedsNoProductOfTwentyRegions) {
  std::string text = "[*] --> work\nwork --> done\ndone --> [*]\nstate work {\n";
  for (int region = 0; region < 20; ++region) {
    text += fmt::format("{1}[*] --> a{0}\na{0} --> b{0}: x{0}\nb{0} --> c{0}: y{0}\nc{0} --> [*]\n", region,
                        region == 0 ? "" : "--\n");
  }
  const Model model = mermaid_chart(text + "}");
  const Cover cover = find_cover(model, {});
  ASSERT_EQ(cover.tests.size(), 1);
  EXPECT_EQ(cover.goals, 41);
  EXPECT_TRUE(cover.not_reached.empty());
  EXPECT_THAT(states_after(model, join(model.inputs.spell(run_of(cover, cover.tests[0]).inputs), "|")),
              testing::EndsWith("|done"));
}

TEST(ChartCover, TakesEachConditionBothWays) {
  const Model model = mermaid_chart(
      "state s {\n[*] --> a\na --> a: up [n < 2 && n >= 0] / n++\n--\n[*] --> b\nb --> b: up\n}");
  const Cover cover = find_cover(model, {.criterion = Criterion::kConditions});
  EXPECT_EQ(cover.inputs, 3);
  ASSERT_EQ(cover.uncoverable.size(), 1);
  EXPECT_EQ(cover.uncoverable[0].condition, "n >= 0");
}

TEST(ChartCover, CopesWithDataThatGrowsForEver) {
  const Cover cover = find_cover(scxml_chart(R"x(<datamodel><data id="cart" expr="[]"/></datamodel>
      <state id="shop"><transition event="add"><script>cart.push('x')</script></transition>
        <transition event="pay" cond="cart.length >= 3" target="paid"/></state><final id="paid"/>)x"),
                                 {});
  EXPECT_EQ(cover.inputs, 4);
  EXPECT_TRUE(cover.not_reached.empty());
}

TEST(ChartCover, EndsATestWhereNoArrowLeadsOn) {
  EXPECT_TRUE(
      find_cover(mermaid_chart("[*] --> a\na --> b: x\na --> c: y\nc --> [*]"), {}).uncoverable.empty());
}

const std::string kQueue = R"([*] --> open
    open --> open: put / ok, n++
    open --> open: get [n > 0] / item, n--
    open --> open: get [n == 0] / empty
)";

TEST(ChartLayout, LeavesTheStepPastACountersBoundOpen) {
  const Machine machine = prepare(mermaid_chart(kQueue), {.undrawn = Undrawn::kIgnored, .counter_reach = 9});
  EXPECT_EQ(machine.flat().cut_off, "n within 0..9");
  const State last = machine.flat().state_named("open [n=9]");
  EXPECT_FALSE(machine.table().move(last, machine.flat().inputs.find("put")).defined());
  EXPECT_EQ(prepare(mermaid_chart("[*] --> a\na --> a: up [n < 9000] / ok, n++")).flat().cut_off, "");
}

TEST(ChartLayout, NoCommandTakesACutOffCounterForTheWholeChart) {
  const Files files;
  const std::string chart = files.add("q.mmd", "stateDiagram-v2\n" + kQueue);
  std::string log;
  for (int step = 0; step < 600; ++step) log += step < 300 ? "put/ok\n" : "get/item\n";
  EXPECT_EQ(run_misstep({"explain", chart, files.add("right.txt", log), "--match", "both"}).status, 0);
  EXPECT_EQ(
      run_misstep({"explain", chart, files.add("wrong.txt", log + "get/item\n"), "--match", "both"}).status,
      1);
  EXPECT_EQ(run_misstep({"convert", chart, "--flatten"}).status, 3);
  EXPECT_EQ(
      answers(parse_model(run_misstep({"convert", chart}).out, "q.dot"), "put|put|put|put|put|put|put|get"),
      "ok|ok|ok|ok|ok|ok|ok|item");
}

TEST(ChartLayout, WithRealTimersOnlyTheFirstDueFires) {
  const Model model = mermaid_chart(R"([*] --> on
      state on {
        [*] --> a
        a --> b: after(2s) / tick
      }
      on --> off: after(5s) / stop)");
  const auto steps = [&](bool real) {
    const Model flat = prepare(model, {.real_timers = real}).flat();
    std::vector<std::string> inputs;
    for (const Model::Edge& edge : flat.edges)
      inputs.push_back(flat.inputs[edge.input] + " " + flat.outputs[edge.output]);
    return inputs;
  };
  EXPECT_THAT(steps(false), testing::ElementsAre("after(2s) tick", "after(5s) stop", "after(5s) stop"));
  EXPECT_THAT(steps(true), testing::ElementsAre("after(2s) tick", "after(3s) stop"));
}

TEST(Serve, PlaysAChartWithItsOptions) {
  const Files files;
  const std::string chart =
      files.add("a.mmd", "stateDiagram-v2\n[*] --> a\na --> a: t [n < MAX] / ok, n++\na --> b: u\n");
  const auto served = [&](const std::string& option, const std::string& value) {
    return run_misstep({"serve", chart, "--constant", "MAX=1", option, value}, "t\nt\nu\n").out;
  };
  EXPECT_EQ(served("--undrawn", "open"), "ok\nSILENCE\n-\n");
  EXPECT_EQ(served("--undrawn", "ignored"), "ok\n-\n-\n");
  EXPECT_EQ(served("--undrawn", "refused"), "ok\n(refused)\n-\n");
  EXPECT_EQ(served("--observe", "states"), "a\na\nb\n");
}

TEST(CutOff, IsNamedByAPassAndMakesNoDeadEnd) {
  const Files files;
  const std::string chart = files.add("a.mmd",
                                      "stateDiagram-v2\n[*] --> a\na --> b: up / ok, n++\nb --> a: look [n > "
                                      "2] / many\nb --> a: look [else] / few\n");
  const Outcome run = run_misstep({"test", chart, "--against", chart});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, testing::HasSubstr("only about runs with n within 0.."));
  EXPECT_EQ(run.err, "");
}

TEST(Constant, HoldsForAModuleAndForAModelThatPlaysTheSystem) {
  const Files files;
  const std::string chart = files.add("a.mmd",
                                      "stateDiagram-v2\n%% const: MAX = 1\n[*] --> a\na --> a: t [n < MAX] / "
                                      "ok, n++\na --> a: t [else] / no\n");
  const std::string top = files.add("top.dot", "digraph { __start -> s; s [module=\"a.mmd\"] }");
  EXPECT_EQ(run_misstep({"serve", top, "--constant", "MAX=2"}, "t\nt\nt\n").out, "ok\nok\nno\n");

  const auto learned = [&](const std::string& constant) {
    return run_misstep({"learn", "--against", chart, "--constant", constant, "--json", "--cache",
                        files.path("cache.jsonl")});
  };
  EXPECT_EQ(learned("MAX=3").field("/states"), "4");
  EXPECT_THAT(learned("MAX=4").err, testing::HasSubstr("the cache was made with another program"));
}

}  // namespace
}  // namespace misstep
