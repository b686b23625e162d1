#include <gmock/gmock.h>

#include <tuple>

#include "statechart/played.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

TEST(DiagramMeaning, RegionsTakeOneEventTogetherAndHideTheirParentsArrow) {
  const Model model = mermaid_chart(R"([*] --> on
      state on {
        [*] --> a
        a --> b: go / left
        --
        [*] --> c
        c --> d: go / right
        c: exit / leave
      }
      on --> off: go / outer)");
  EXPECT_EQ(answers(model, "go|go|go"), "leave; left; right|outer|?");
  EXPECT_EQ(states_after(model, "go|go"), "b,d|off");
}

TEST(DiagramMeaning, ShallowHistoryForgetsWhatDeepHistoryKeeps) {
  const Model model = plantuml_chart(R"([*] --> away
      state form {
        [*] --> intro
        state page {
          [*] --> top
          top --> bottom : scroll
        }
        intro --> page : next
      }
      form --> away : call
      away --> form[H] : shallow
      away --> form[H*] : deep)");
  EXPECT_EQ(states_after(model, "deep|next|scroll|call|deep|call|shallow"),
            "intro|top|bottom|away|bottom|away|top");
}

const std::string kForked = R"(state f <<fork>>
      state j <<join>>
      [*] --> idle
      idle --> f: order
      f --> pay
      f --> pack
      j --> sent: / ship
      sent --> idle: again
      pay --> idle: cancel
)";

TEST(DiagramMeaning, TheBranchesOfAForkRunSideBySideUntilTheirJoin) {
  const Model model =
      mermaid_chart(kForked + "pay --> paid: a\npack --> packed: b\npaid --> j\npacked --> j");
  EXPECT_EQ(states_after(model, "order|b|a|again|order|cancel"),
            "pack,pay|packed,pay|sent|idle|pack,pay|idle");
  EXPECT_EQ(answers(model, "order|a|b"), "-|-|ship");
}

TEST(DiagramMeaning, LabelledArrowsIntoAJoinWaitForEachOther) {
  EXPECT_EQ(states_after(mermaid_chart(kForked + "pay --> j: a\npack --> j: b"), "order|a|a|b"),
            "pack,pay|pack,pay.done|pack,pay.done|sent");
  EXPECT_EQ(states_after(mermaid_chart(kForked + "pay --> j: both\npack --> j: both"), "order|both"),
            "pack,pay|sent");
}

TEST(DiagramMeaning, RefusesAForkWhoseBranchesMeet) {
  EXPECT_THAT(error_of([] { mermaid_chart(kForked + "pay --> pack: a\npack --> j"); }),
              HasSubstr("a.mmd:2: \"pack\" starts a branch of this fork"));
}

TEST(DiagramMeaning, RegionsTalkByRaisedEventsAndStateTests) {
  const Model model = mermaid_chart(R"(state s {
        [*] --> shut
        shut --> open: pull [not in heating]
        open --> shut: push / raise(shut)
        --
        [*] --> cold
        cold --> heating: shut
      })");
  EXPECT_EQ(states_after(model, "pull|push|pull"), "cold,open|heating,shut|heating,shut");
  EXPECT_THAT(model.inputs.all(), ElementsAre("pull", "push"));
}

TEST(DiagramMeaning, ElseIsTakenWhenNoOtherArrowOfItsEventIs) {
  EXPECT_EQ(states_after(mermaid_chart("[*] --> a\na --> b: t [else]\na --> a: t [n < 2] / n++"), "t|t|t"),
            "a|a|b");
  EXPECT_THAT(mermaid_chart("[*] --> a\na --> b: pay [card ok]\na --> a: pay [else]").inputs.all(),
              ElementsAre("pay [card ok]", "pay [else]"));
}

TEST(DiagramMeaning, TheWordsOfChoicesJoinTheInputsName) {
  const Model model = mermaid_chart(R"(state c <<choice>>
      state d <<choice>>
      [*] --> a
      a --> c: go
      c --> d: yes
      c --> a: no
      d --> b: yes
      d --> e)");
  EXPECT_THAT(model.inputs.all(), UnorderedElementsAre("go [no]", "go [yes] [yes]", "go [yes] [else]"));
  EXPECT_EQ(states_after(model, "go [no]|go [yes] [else]"), "a|e");
}

TEST(DiagramMeaning, ALabelledStartIsAnInput) {
  const Model model = mermaid_chart("[*] --> a: boot\n[*] --> b");
  EXPECT_EQ(model.states[model.initial], "start");
  EXPECT_THAT(model.inputs.all(), ElementsAre("boot", "to_b"));
}

TEST(DiagramMeaning, AConstantIsDeclaredOrGiven) {
  const std::string arrows =
      "stateDiagram-v2\n[*] --> a\na --> a: t [n < MAX] / n++\na --> b: t [n >= MAX]\n";
  EXPECT_EQ(states_after(parse_model(arrows + "%% const: MAX = 2", "a.mmd"), "t|t|t"), "a|a|b");
  EXPECT_EQ(states_after(parse_model(arrows + "%% const: MAX = 2", "a.mmd", {"MAX=1"}), "t|t"), "a|b");
  EXPECT_THAT(error_of([&] { std::ignore = parse_model(arrows, "a.mmd"); }),
              HasSubstr("a.mmd:3: the constant MAX has no value"));
  EXPECT_THAT(mermaid_chart("[*] --> a\na --> b: t [mode == AUTO] / mode = OFF").inputs.all(),
              ElementsAre("t [mode == AUTO]"));
}

TEST(DiagramMeaning, AVariableStartsAtZeroOnlyIfThatLeavesNoArrowDead) {
  const std::string buy = "[*] --> a\na --> a: buy [stock > 0] / stock--\n";
  const Model unknown = mermaid_chart(buy);
  EXPECT_THAT(unknown.inputs.all(), ElementsAre("buy [stock > 0]"));
  EXPECT_THAT(unknown.notes, Contains(HasSubstr("a.mmd:3: nothing says where stock starts")));
  EXPECT_EQ(answers(mermaid_chart(buy + "a --> a: fill / ok, stock = 1"), "buy|fill|buy|buy"), "?|ok|-|?");
}

TEST(DiagramMeaning, AVariableThatIsOnlyEverResetIsOutsideData) {
  EXPECT_THAT(mermaid_chart("[*] --> a\na: entry / ms = 0\na --> b: [ms > 50]").inputs.all(),
              ElementsAre("[ms > 50]"));
}

TEST(DiagramMeaning, TheChartsOwnPartOfAGuardStillHolds) {
  EXPECT_EQ(answers(mermaid_chart("[*] --> a\na --> a: t [n < 1 && ready()] / ok, n++"),
                    "t [n < 1 && ready()]|t [n < 1 && ready()]"),
            "ok|?");
}

TEST(DiagramMeaning, ReadsTheHabitsOfStateSmith) {
  const Model model = plantuml_chart(R"([*] --> a
      a : enter / n = 0;
      a : 1. UP / n++;
      a --> b : 2. UP [n >= 2]
      b : enter / {\n  hot();\n  beep();\n}
      b --> a : DOWN | OFF)");
  EXPECT_THAT(model.inputs.all(), UnorderedElementsAre("UP", "DOWN", "OFF"));
  EXPECT_EQ(answers(model, "UP|UP|OFF|UP"), "-|hot(); beep()|-|-");
}

TEST(DiagramMeaning, SaysWhenOneSlashMakesAnOutput) {
  EXPECT_THAT(mermaid_chart("[*] --> a\na --> b: pass / fail\nb --> a: retry").notes,
              ElementsAre(HasSubstr("a.mmd:3: only this label has a slash")));
  EXPECT_THAT(mermaid_chart("[*] --> a\na --> b: pass #47; fail\nb --> a: retry").inputs.all(),
              Contains("pass / fail"));
}

}  // namespace
}  // namespace misstep
