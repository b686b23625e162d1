#include <gmock/gmock.h>

#include "import/imported.hpp"
#include "misstep/base/random.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/diagram/mermaid_writer.hpp"
#include "support/machines.hpp"

namespace misstep {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using testing::UnorderedElementsAre;
using testing::UnorderedElementsAreArray;

Model mermaid(const std::string& lines) { return parse_model("stateDiagram-v2\n" + lines, "a.mmd"); }
Model plantuml(const std::string& lines) {
  return parse_model("@startuml\n" + lines + "\n@enduml", "a.puml");
}

TEST(Diagram, NamesUnlabelledArrowsAfterTheirTargets) {
  const Model model = mermaid("b --> a\n[*] --> a\na --> b: go on\na --> [*]\nb --> [*]: quit");
  EXPECT_THAT(edges_of(model), UnorderedElementsAre("b: to_a -> a", "a: go on -> b", "b: quit -> end"));
  EXPECT_EQ(model.states[model.initial], "a");
  EXPECT_THAT(accepting_of(model), ElementsAre("a", "end"));
  EXPECT_EQ(model.edges[0].line, 2);
  EXPECT_THAT(model.notes, ElementsAre());
}

TEST(Diagram, SaysWhenItAssumesTheStart) {
  EXPECT_THAT(mermaid("a --> b").notes,
              ElementsAre(AllOf(StartsWith("a.mmd:2: "), HasSubstr("first is taken"))));
}

TEST(Diagram, AnInnerArrowOverridesAnOuterOne) {
  EXPECT_THAT(edges_of(mermaid(R"([*] --> off
      state on {
        [*] --> idle
        idle --> busy: work
        busy --> idle: stop
      }
      off --> on: start
      on --> off: stop)")),
              UnorderedElementsAre("off: start -> idle", "idle: work -> busy", "idle: stop -> off",
                                   "busy: stop -> idle"));
}

TEST(Diagram, AnUnlabelledArrowFromAParentWaitsForItsEnd) {
  EXPECT_THAT(edges_of(mermaid("[*] --> p\nstate p {\n[*] --> a\na --> b: x\nb --> [*]\n}\np --> q")),
              UnorderedElementsAre("a: x -> b", "b: to_q -> q"));
}

TEST(Diagram, PassesThroughEntryAndExitPoints) {
  EXPECT_THAT(edges_of(plantuml(R"([*] --> a
      state p begin
        state in <<entryPoint>>
        in --> b
        b --> out <<exitPoint>> : leave
      end state
      a --> in #red : enter
      out --> a)")),
              UnorderedElementsAre("a: enter -> b", "b: leave -> a"));
}

TEST(Diagram, TheOutputIsTheActionsInOrder) {
  const Model model = plantuml(R"([*] --> a
      a : exit / leave()
      state p {
        [*] --> b
        p : Entry: outer()
        b : entry / inner()
        b : internal: tick / count()
      }
      a -> p : go / jump()
      a <-- p : back)");
  EXPECT_THAT(edges_of(model), UnorderedElementsAre("a: go / leave(); jump(); outer(); inner() -> b",
                                                    "b: tick / count() -> b", "b: back / - -> a"));
}

TEST(Diagram, FollowsTheVariablesThatItSets) {
  const Model model = mermaid(R"(state check <<choice>>
      [*] --> a: / tries = 0
      a --> check: wrong / tries++
      check --> a: [tries < 3]
      check --> locked: [else])");
  EXPECT_EQ(model.variables, "tries: 0..3 = 0");
  EXPECT_THAT(edges_of(model), ElementsAre("a: wrong [(tries + 1) < 3] {tries = tries + 1} -> a",
                                           "a: wrong [!((tries + 1) < 3)] {tries = tries + 1} -> locked"));
}

TEST(Diagram, OtherGuardsStayInTheInputsName) {
  const Model model = mermaid("[*] --> a\na --> b: pay [card is valid]\na --> a: pay [broke()]");
  EXPECT_THAT(model.inputs.all(), ElementsAre("pay [card is valid]", "pay [broke()]"));
  EXPECT_THAT(model.notes,
              ElementsAre(AllOf(StartsWith("a.mmd:3: "), HasSubstr("stays in the input's name"))));
}

TEST(Diagram, ASlashMayBePartOfAName) {
  EXPECT_THAT(mermaid("[*] --> a\na --> b: POST /orders/1\nb --> a: pause/resume").inputs.all(),
              ElementsAre("POST /orders/1", "pause/resume"));
  EXPECT_THAT(mermaid("[*] --> a\na --> b: coin/beep").outputs.all(), ElementsAre("beep"));
}

TEST(Diagram, RefusesByNameAndLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"a --> c <<choice>>", "no arrow leaves the choice"},
      {"a : entry [late] / f()", "cannot honour a guard"},
      {"a --> a : go [n < MAX] / n++", "the constant MAX has no value"},
  };
  for (const auto& [line, cause] : cases) {
    EXPECT_THAT(refusal("@startuml\n[*] --> a\n" + line + "\n", "a.puml"),
                AllOf(StartsWith("a.puml:3: "), HasSubstr(cause)));
  }
}

TEST(Diagram, HasLimits) {
  const std::string start = "stateDiagram\n[*] --> s0\n";
  EXPECT_THAT(refusal(start + repeated("state s{} {{\n", 300), "a.mmd"),
              HasSubstr("nested more than 200 deep"));
  EXPECT_THAT(refusal(start + "state c <<choice>>\ns0 --> c\nc --> c", "a.mmd"),
              HasSubstr("a loop of choices"));
  const std::string doubling = repeated("state c{0} <<choice>>\nc{0} --> c{1}: a\nc{0} --> c{1}: b\n", 40);
  EXPECT_THAT(refusal(start + "s0 --> c0\n" + doubling, "a.mmd"), HasSubstr("makes more than 10,000 inputs"));
}

Names awkward_names(Id count, Random& random) {
  static const std::vector<std::string> kPieces{
      "a",     "b", " ",    "/", ":", ";",   "#",    "%%",  "\"",           "\\n",    "\n",
      "[",     "]", "(",    ")", "{", "}",   "<br>", "-->", "[*]",          "end",    "note",
      "state", "é", "#59;", "=", ",", "_s1", "GET ", "-",   "direction LR", "\u00a0", "```"};
  Names names;
  while (names.size() < count) {
    std::string name;
    for (auto left = 1 + random.below(3); left > 0; --left) name += kPieces[random.below(kPieces.size())];
    names.add(name);
  }
  return names;
}

TEST(MermaidWriter, WhatItWritesReadsBackWhateverTheNames) {
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    Random random(seed);
    const Names inputs = awkward_names(2, random);
    const Names outputs = awkward_names(2, random);
    const Model model =
        to_model(random_mealy({.states = 3}, seed), inputs, outputs, awkward_names(3, random));
    const std::string text = write_mermaid(model);
    SCOPED_TRACE(text);
    const Model back = parse_model(text, "a.mmd");
    ASSERT_THAT(edges_of(back), UnorderedElementsAreArray(edges_of(model)));
    ASSERT_EQ(back.states[back.initial], model.states[model.initial]);
  }
}

TEST(MermaidWriter, KeepsVariablesEndsAndSilentEdges) {
  const Model model = parse_model(R"(digraph { vars="n: 0..2 = 0; on: bool = true"
      __start -> a;  b [shape=doublecircle];  b -> a
      a -> b [label=up, guard="on && n < 2", do="n = n + 1; on = !on"] })",
                                  "a.dot");
  const Model back = parse_model(write_mermaid(model), "a.mmd");
  EXPECT_THAT(edges_of(back), UnorderedElementsAreArray(edges_of(model)));
  EXPECT_EQ(back.variables, model.variables);
  EXPECT_THAT(accepting_of(back), ElementsAre("b"));
}

TEST(MermaidWriter, RefusesWhatMermaidCannotSay) {
  const Model model = parse_model("digraph {\na -> a [label=x, push=X] }", "a.dot");
  EXPECT_THAT(error_of([&] { std::ignore = write_mermaid(model); }),
              StartsWith("a.dot:2: Mermaid cannot say a stack"));
}

}  // namespace
}  // namespace misstep
