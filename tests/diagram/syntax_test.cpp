#include <gmock/gmock.h>

#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "diagram/facts.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::StartsWith;
using testing::UnorderedElementsAre;

Facts mermaid_facts(const std::string& lines) { return facts_of("stateDiagram-v2\n" + lines, "a.mmd"); }
Facts plantuml_facts(const std::string& lines) {
  return facts_of("@startuml\n" + lines + "\n@enduml", "a.puml");
}

std::vector<std::string> notes_on(const std::string& text) {
  Model model{.file = "a"};
  std::ignore = parse_diagram(text, model);
  return model.notes;
}

TEST(MermaidSyntax, ASemicolonEndsAStatement) {
  EXPECT_THAT(mermaid_facts("[*] --> a; a --> b: go; b --> a: stop;"),
              UnorderedElementsAre("a in ", "b in ", "[*] -> a: ", "a -> b: go", "b -> a: stop"));
}

TEST(MermaidSyntax, ActionsGoOnPastASemicolonWithANote) {
  EXPECT_THAT(mermaid_facts("a --> b: go / f(); n := 1"), Contains("a -> b: go / f(); n := 1"));
  EXPECT_THAT(notes_on("stateDiagram\n[*] --> a\na --> b: go / f(); g()"),
              ElementsAre(AllOf(StartsWith("a:3: "), HasSubstr("a comma"))));
}

TEST(MermaidSyntax, AStateMayBeCalledByAKeyword) {
  EXPECT_THAT(mermaid_facts("note --> class: x\nstyle : text\nState --> title"),
              IsSupersetOf({"note -> class: x", "style: text", "State -> title: "}));
}

TEST(MermaidSyntax, SaysWhenALaterBlockTakesAState) {
  const std::string text =
      "stateDiagram\n[*] --> P\nstate P {\n[*] --> a\na --> b\n}\nstate Q {\n[*] --> c\nc --> b\nc --> a\n}";
  EXPECT_THAT(facts_of(text, "a"), IsSupersetOf({"a in P", "b in Q"}));
  EXPECT_THAT(notes_on(text),
              ElementsAre(StartsWith(R"(a:5: "b" is named here in "P", but lies in "Q")"),
                          StartsWith(R"(a:4: "a" is drawn in "Q", but is taken to lie in "P")")));
}

TEST(MermaidSyntax, BorrowsTheSignsForHistory) {
  EXPECT_THAT(mermaid_facts("state P {\n[H] --> a\n}\nb --> [H]\nb --> P[H*]"),
              IsSupersetOf({"[H]P -> a: ", "b -> [H]P: ", "b -> [H*]P: "}));
}

TEST(DiagramSyntax, MarkupIsNoPartOfALabel) {
  EXPECT_THAT(mermaid_facts("a --> b: **go** <i>on</i> [n &lt; 3]"), Contains("a -> b: go on [n < 3]"));
  EXPECT_THAT(plantuml_facts("[*] -> a : <color:red>go</color>\\l<U+03B5> &#47;"),
              Contains("[*] -> a: go\\nε /"));
}

TEST(PlantUmlSyntax, ARuleInALabelComesBeforeTheAction) {
  EXPECT_THAT(plantuml_facts(R"([*] -> a : coin\n--\nbeep\\t)"), Contains(R"([*] -> a: coin / beep\t)"));
}

TEST(PlantUmlSyntax, ADottedNameIsAPathIfItStartsWithAState) {
  EXPECT_THAT(
      plantuml_facts(
          "v1.0 --> Run.Fast\nstate Run {\nSlow --> Fast\n}\nstate Walk {\n}\nRun.Slow --> Walk.Slow"),
      UnorderedElementsAre("v1.0 in ", "Run in ", "Walk in ", "Fast in Run", "Slow in Run", "Slow in Walk",
                           "v1.0 -> Fast: ", "Slow -> Fast: ", "Slow -> Slow: "));
}

TEST(PlantUmlSyntax, KnowsWhatNewerVersionsAdded) {
  EXPECT_THAT(plantuml_facts("!$go = \"open\"\n!theme plain\n<style>\na { b c }\n</style>\na <-left- b : "
                             "$go\nb --> P[H*]\nstate P {\nstate a\nstate h <<history>>\n}"),
              UnorderedElementsAre("a in P", "b in ", "P in ", "b -> a: open", "b -> [H*]P: "));
}

TEST(PlantUmlSyntax, TellsAJoinFromAForkByItsArrows) {
  Model model{.file = "a.puml"};
  const Diagram diagram =
      parse_diagram("[*] -> ==f==\n==f== -> a\n==f== -> b\na -> ==j==\nb -> ==j==\n==j== -> c", model);
  std::vector<Statechart::Node::Kind> bars;
  for (const Statechart::Node& node : diagram.chart.nodes) {
    if (node.name == "f" || node.name == "j") bars.push_back(node.kind);
  }
  EXPECT_THAT(bars, ElementsAre(Statechart::Node::Kind::kFork, Statechart::Node::Kind::kJoin));
}

TEST(DiagramSyntax, TakesSettingsFromComments) {
  Model model{.file = "a"};
  const Diagram diagram = parse_diagram(
      "%% vars: n: 0..1 = 0\nstateDiagram\n%% vars: m: bool\n%%Undrawn: refused\n[*] --> a %% const: N = 2",
      model);
  EXPECT_EQ(diagram.variables.text, "n: 0..1 = 0; m: bool");
  EXPECT_EQ(diagram.constants.text, "N = 2");
  EXPECT_EQ(read_undrawn(diagram.undrawn, "a"), Undrawn::kRefused);
  EXPECT_EQ(error_of([] { std::ignore = read_undrawn({"denied", 4}, "a"); }),
            "a:4: undrawn is \"denied\"; write open, ignored or refused");
}

TEST(DiagramSyntax, SaysWhichLineIsNotUnderstood) {
  const std::string mermaid = "stateDiagram\n[*] --> a\n";
  const std::string plantuml = "@startuml\n[*] --> a\n";
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {mermaid + "a --> b: red; green", "write #59; to keep it"},
           {mermaid + "a --> b go", "a label needs a colon"},
           {mermaid + "Waiting room --> a", "a name with spaces"},
           {mermaid + "a -> b", "an arrow is written -->"},
           {mermaid + "a --> b --> c", "cannot be chained"},
           {mermaid + "state Long name {\n}", "one word"},
           {mermaid + "note left of a\ntext", "never closed"},
           {mermaid + "%% undarwn: refused", "write undrawn"},
           {mermaid + "state P { [*] --> b }\nstate Q { [*] --> b }", "give each a name of its own"},
           {mermaid + "state P {", "no closing }"},
           {plantuml + "}", "closes nothing"},
           {plantuml + "a => b", "is not a statement"},
           {plantuml + "remove a", "is not a statement"},
           {plantuml + "!include other.puml", "plantuml -preproc"},
           {plantuml + "/' text", "never closed"},
           {plantuml + "skinparam state {", "never closed"},
           {"@startuml\n!define A A A\nA", "does not stop expanding"}}) {
    const std::string& source = text;
    EXPECT_THAT(error_of([&] { facts_of(source, "a"); }), AllOf(StartsWith("a:3: "), HasSubstr(cause)))
        << text;
  }
}

TEST(DiagramPage, ALinePicksOneOfSeveral) {
  const std::string page = R"(stateDiagram is the keyword.
```mermaid
stateDiagram-v2
[*] --> a
```
```plantuml
Alice -> Bob : hello
```
> ~~~plantuml
> [*] --> b
> ~~~
<pre class="mermaid">
  stateDiagram
  [*] --> c
</pre>
The end.
)";
  for (const std::size_t line : {2U, 4U, 5U})
    EXPECT_THAT(facts_of(page, "p.md", line), UnorderedElementsAre("a in ", "[*] -> a: "));
  EXPECT_THAT(facts_of(page, "p.md", 10), UnorderedElementsAre("b in ", "[*] -> b: "));
  EXPECT_THAT(facts_of(page, "p.md", 13), UnorderedElementsAre("c in ", "[*] -> c: "));
  EXPECT_EQ(error_of([&] { facts_of(page, "p.md"); }),
            "p.md:9: there are 3 state diagrams here; name one as the model: p.md:3, p.md:9, p.md:13");
  EXPECT_THAT(error_of([&] { facts_of(page, "p.md", 7); }),
              StartsWith("p.md:7: this line is in no state diagram"));
}

}  // namespace
}  // namespace misstep
