#include <gmock/gmock.h>

#include <initializer_list>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "import/imported.hpp"
#include "misstep/base/random.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/diagram/mermaid_writer.hpp"
#include "misstep/formats/dot/edit.hpp"
#include "misstep/formats/dot/writer.hpp"
#include "misstep/formats/json.hpp"
#include "misstep/model/edge_change.hpp"

namespace misstep {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

Model graph(const std::string& body) { return parse_model("digraph {" + body + "}", "m.dot"); }
std::string graph_refusal(const std::string& body) { return refusal("digraph {" + body + "}", "m.dot"); }

/// What the model says to each of the events, which stand apart by commas.
std::string played(const std::string& body, const std::string& events, const char* observe = "states") {
  const Files files;
  const Outcome outcome =
      run_misstep({"serve", files.add("m.dot", "digraph {" + body + "}"), "--observe", observe},
                  replace_all(events, ",", "\n") + '\n');
  return outcome.status == 0 ? replace_all(trim(outcome.out), "\n", " > ") : outcome.err;
}

TEST(DotDrawing, HasTheArrowsAndTextsThatGraphvizDraws) {
  Random random(1);
  const auto pick = [&](std::initializer_list<const char*> all) {
    return std::string(all.begin()[random.below(all.size())]);
  };
  std::string text = "digraph { kind=acceptor; lines=wrapped\n";
  for (int edge = 0; edge < 150; ++edge) {
    text += fmt::format(
        "a{0} -> b{0} [{1}={2} {3}]\n", edge, pick({"label", "xlabel", "headlabel", "taillabel"}),
        pick({"go", R"("two\nlines")", R"("left\l")", R"("a &amp; b &lt;")", R"("&#955;&#x3bb;&lambda;")",
              R"("&nothing;")", R"("say \"x\"")", R"("\T to \H")", "\"con\\\ntinued\"", "<<b>bold</b>>",
              "<x &gt; y<br/>z>", R"("  padded&nbsp;")", R"("a" + "b")"}),
        pick({"", "", "dir=back", "dir=both", "dir=forward", "style=invis", "style=\"dashed,invis\"",
              "style=dotted", "dir=both arrowhead=none", "dir=both arrowtail=none", "arrowtail=normal",
              "dir=back arrowhead=none"}));
  }
  text += "}";
  const Json picture = parse_json(run_command({"dot", "-Tjson"}, text).out, {"dot"});
  std::vector<std::string> drawn;
  for (const Json& edge : picture.at("edges")) {
    std::string label;
    for (const char* const key : {"_ldraw_", "_hldraw_", "_tldraw_"}) {
      for (const Json& step : edge.value(key, Json::array())) label += ' ' + step.value("text", "");
    }
    label = replace_all(label, "\u00a0", " ");
    const std::vector<std::string_view> words = split_words(label);
    label = join(std::vector<std::string>(words.begin(), words.end()), " ");
    const auto name = [&](const char* end) {
      return picture.at("objects").at(edge.at(end).get<std::size_t>()).value("name", "");
    };
    if (edge.contains("_hdraw_")) drawn.push_back(name("tail") + ": " + label + " -> " + name("head"));
    if (edge.contains("_tdraw_")) drawn.push_back(name("head") + ": " + label + " -> " + name("tail"));
  }
  EXPECT_GT(drawn.size(), 100);
  EXPECT_THAT(edges_of(parse_model(text, "m.dot")), testing::UnorderedElementsAreArray(drawn));
}

TEST(DotDrawing, LeavesOutNotesAndJoinsBentArrows) {
  const Model model = graph(R"(title [shape=plaintext]; __start -> a; why [shape=note]; a -> why [dir=none]
      bend [style=invis]; a -> bend [label=x, arrowhead=none]; bend -> b; stop [shape=point]; b -> stop)");
  EXPECT_THAT(model.states.all(), ElementsAre("a", "b"));
  EXPECT_THAT(edges_of(model), ElementsAre("a: x -> b"));
  EXPECT_THAT(accepting_of(model), ElementsAre("b"));
}

TEST(DotDrawing, AnEdgeFromAPointIsTheStartAlsoWithALabel) {
  const Model model = graph("b -> c [label=y]; p [shape=point]; p -> c [label=boot]");
  EXPECT_EQ(model.states[model.initial], "c");
  EXPECT_THAT(model.notes, ElementsAre(HasSubstr("\"boot\" is no input; if it is one, give p state=true")));
  EXPECT_THAT(edges_of(graph("p [shape=point, state=true]; p -> c [label=boot]")),
              ElementsAre("p: boot -> c"));
}

TEST(DotLabel, TellsWrappedLinesFromSeveralTransitions) {
  for (const auto& [body, inputs] : std::vector<std::pair<std::string, std::vector<std::string>>>{
           {R"(a -> b [label="door open\nfor 10 s"])", {"door open for 10 s"}},
           {R"(a -> b [label="pay\n[funds]"])", {"pay [funds]"}},
           {R"(a -> b [label="0\n1"])", {"0", "1"}},
           {R"(a -> b [label="key up\nkey down"])", {"key up", "key down"}},
           {R"(a -> b [label="open\nclose"]; b -> a [label=close])", {"open", "close"}},
           {R"(a -> b [label="open\nclose", lines=wrapped])", {"open close"}},
           {R"(lines=separate; a -> b [label="log in\nsign up"])", {"log in", "sign up"}},
           {R"(a -> b [label="coin\n------\nbeep"])", {"coin"}},
           {R"(a -> b [label="0, 1"]; b -> a [label=0]; b -> b [label=1])", {"0", "1"}},
           {R"(a -> b [label="go [x | y]"])", {"go [x | y]"}}}) {
    EXPECT_EQ(graph(body).inputs.all(), inputs) << body;
  }
}

TEST(DotLabel, MayLackAnAction) {
  EXPECT_THAT(edges_of(graph(R"(a -> b [label="dial / beep"]; b -> a [label="hang up"])")),
              ElementsAre("a: dial / beep -> b", "b: hang up / - -> a"));
  EXPECT_THAT(graph(R"(a -> b [label="GET /orders"]; b -> a [label="POST /orders/1"])").inputs.all(),
              ElementsAre("GET /orders", "POST /orders/1"));
}

TEST(DotLabel, OneSlashInProseMakesNoMealyMachine) {
  const Model model =
      graph(R"(__start -> a; a -> b [label="pause/resume"]; b -> a [label=stop]; b -> b [label=skip])");
  EXPECT_FALSE(model.has_outputs());
  EXPECT_THAT(model.notes,
              ElementsAre(HasSubstr("is read as part of the name; if that is wrong, write kind=mealy")));
}

TEST(DotDrawing, NamesBothMeaningsAndHowToChoose) {
  EXPECT_THAT(graph_refusal(R"(a -> b [label="open\nclose"])"), HasSubstr("lines=wrapped or lines=separate"));
  EXPECT_THAT(graph_refusal("a -> b [label=x]; b -> a [label=y, dir=none]"),
              AllOf(HasSubstr("dir=forward"), HasSubstr("style=invis")));
  EXPECT_THAT(graph_refusal("a -> b [headlabel=x, taillabel=y]"),
              HasSubstr("give the one that is its input as label"));
  EXPECT_THAT(graph_refusal(R"(a -> b [label="x / 1"]; b -> a)"), HasSubstr("kind=chart"));
  EXPECT_THAT(edges_of(graph(R"(kind=chart; a -> b [label="x / 1"]; b -> a)")),
              UnorderedElementsAre("a: x / 1 -> b", "b: to_a / - -> a"));
}

TEST(DotDrawing, KeepsWhatUndrawnEventsMean) {
  const Model model = graph("undrawn=refused; a -> b [label=x]");
  EXPECT_EQ(model.undrawn, Undrawn::kRefused);
  EXPECT_EQ(parse_model(write_dot(model), "m.dot").undrawn, Undrawn::kRefused);
  EXPECT_EQ(parse_model(write_mermaid(model), "m.mmd").undrawn, Undrawn::kRefused);
}

TEST(DotDrawing, AModuleMayBeOneDiagramOfAPage) {
  const Files files;
  files.add("p.md",
            "~~~\nstateDiagram\n[*] --> a\na --> b: x\n~~~\n~~~\nstateDiagram\n[*] --> c\nc --> d: y\n~~~\n");
  const std::string model = files.add(
      "m.dot", R"(digraph { __start -> m; m [module="p.md:2"]; n [module="p.md:7"]; m -> n [label=on] })");
  EXPECT_THAT(run_misstep({"convert", model, "--flatten"}).out,
              AllOf(HasSubstr("label=\"x\""), HasSubstr("label=\"y\"")));
}

TEST(DotEdit, WritesGuardsRangesRemovalsAndReversedEdges) {
  const std::string text = R"(digraph {
  vars="n: 0..3 = 0"
  a -> a [label="x / 0", guard="n < 3", do="n++"]
  b -> a [xlabel="x / 1", guard="n >= 3", dir=back]
  b -> a [label="y | z / 2"]
  b -> b [label="x / 2"];
})";
  const Model model = parse_model(text, "m.dot");
  EdgeChanges changes{as_written(model, 0), as_written(model, 1), as_written(model, 2), as_written(model, 4)};
  changes[0].guard = "n < 4";
  changes[0].variables = "n: 0..4 = 0";
  changes[1].to = "a";
  changes[1].output = "9";
  changes[2].removed = changes[3].removed = true;
  EXPECT_EQ(edit_dot(text, model, mended(model, changes)), R"(digraph {
  vars="n: 0..4 = 0"
  a -> a [label="x / 0", guard="n < 4", do="n++"]
  a -> a [xlabel="x / 9", guard="n >= 3", dir=back]
  b -> a [label="z / 2"]
})");
}

TEST(DotCluster, IsAParentWithItsOwnStart) {
  const std::string body = R"dot(compound=true; top [shape=point]; top -> off
      subgraph cluster_on { label="on\nexit / relay()"; inner [shape=point]; inner -> idle; idle -> busy [label=work] }
      off -> busy [label=power, lhead=cluster_on]
      idle -> off [label=kill, ltail=cluster_on])dot";
  EXPECT_EQ(played(body, "power,work,kill"), "idle > busy > off");
  EXPECT_EQ(played(body, "power,work,kill", "outputs"), "- > - > relay()");
  EXPECT_THAT(graph_refusal(body + "off -> off [label=wait, cost=3]"),
              HasSubstr("cannot honour cost in a chart"));
}

TEST(DotCluster, ThatOnlyGroupsIsLayout) {
  const Model model = graph(
      "subgraph cluster_idle { p [shape=point]; p -> idle; idle -> busy [label=x, cost=2] } idle -> "
      "off [label=y]");
  EXPECT_EQ(model.statechart, nullptr);
  EXPECT_THAT(edges_of(model), ElementsAre("idle: x -> busy", "idle: y -> off"));
}

TEST(DotWriters, PyTransitions) {
  const std::string current = "node [peripheries=1]; off [color=red, peripheries=2];";
  const Model flat =
      graph(current + R"(off -> on [label="a | b [x & !y]"]; on -> on [label="poke [internal]"])");
  EXPECT_THAT(edges_of(flat), ElementsAre("off: a -> on", "off: b [x & !y] -> on", "on: poke -> on"));
  EXPECT_THAT(accepting_of(flat), ElementsAre());
  const auto parent = [](const std::string& name, const char* style, const std::string& inside) {
    return fmt::format(
        "subgraph cluster_{0} {{ style={1}; subgraph cluster_{0}_root {{ color=None; {0} [shape=point] "
        "}} {2} }}",
        name, style, inside);
  };
  EXPECT_EQ(
      played(
          current +
              parent("on", "solid",
                     parent("on_a", "dotted", "on_a_1; on_a_2") + parent("on_b", "dotted", "on_b_1")) +
              R"(off -> on [taillabel=power, lhead=cluster_on]; on -> off [headlabel=kill, ltail=cluster_on]
                          on_a -> on_a_1 [headlabel=""]; on_b -> on_b_1 [headlabel=""]; on_a_1 -> on_a_2 [label=x])",
          "power,x,kill"),
      "on_a_1,on_b_1 > on_a_2,on_b_1 > off");
}

TEST(DotWriters, PythonStateMachine) {
  EXPECT_EQ(
      played(
          R"(i [shape=circle, style=filled, fillcolor=black]; i -> new [label=""]; done [label="Done\nentry / mail\npoke / log", peripheries=2]
                      new -> new [label="pay\n[!funds]"]; new -> done [label="cancel expire"])",
          "pay [!funds],expire,poke", "outputs"),
      "- > mail > log");
}

TEST(DotWriters, Stateless) {
  const std::string body =
      R"(compound=true; init [label="", shape=point]; init -> Off; legend [shape=none, label="🔒 Internal\l"]
      Call [label="Call\n----------\nentry / start\lexit / stop\l"]
      subgraph cluster_Call { label="Substates of\nCall"; style=dashed; Hold }
      Off -> Call [label="Dial / ring [free]"]; Call -> Hold [label=Wait]; Hold -> Call [label=Resume]; Call -> Off [label=Hang]
      Call -> Call [label="🔒 Mute\l🚫 Dial\l"])";
  EXPECT_EQ(played(body, "Dial [free],Wait,Mute,Resume,Wait,Hang"), "Call > Hold > Hold > Call > Hold > Off");
  EXPECT_EQ(played(body, "Dial [free],Wait,Mute,Hang", "outputs"), "ring; start > - > - > stop");
  EXPECT_EQ(
      played(
          R"(compound=true; node [shape=Mrecord]; A [label="A|exit / bye"]; Decision1 [shape=diamond]; A -> Decision1 [label=X]
                      Decision1 -> B [label="X [b]"]; Decision1 -> C [label="X [c]"]; init [label="", shape=point]; init -> A [style=solid])",
          "X [c]"),
      "C");
}

TEST(DotWriters, Ragel) {
  const Model model = graph(R"(node [shape=point]; ENTRY; en_1; en_3; eof_2; node [shape=circle]
      1 -> 2 [label="',', '/', '0'..'9'(p, !q) / f, g"]; 2 -> 1 [label="'(', SP, ')'"]; 2 -> eof_2 [label="EOF / h"]
      ENTRY -> 1 [label=IN]; en_1 -> 1 [label=main]; en_3 -> 3 [label=other])");
  EXPECT_THAT(model.inputs.all(), ElementsAre("','", "'/'", "'0'..'9'(p, !q)", "'('", "SP", "')'", "EOF"));
  EXPECT_THAT(model.outputs.all(), ElementsAre("f, g", "-", "h"));
  EXPECT_EQ(model.states[model.initial], "1");
  EXPECT_THAT(model.notes, ElementsAre());
}

TEST(DotWriters, StateMachineCat) {
  EXPECT_EQ(
      played(
          R"(compound=true; node [shape=plaintext]; first [shape=circle, class="state initial", label=""]; off [class="state regular"]
      subgraph cluster_on { class="state regular"; on [shape=point, style=invis]; go [shape=circle, class="state initial", label=""]
        h [shape=circle, class="state history", label=H]; a [class="state regular"]; b [class="state regular"]
        go -> a [label="   \l"]; a -> b [label="next   \lone   \l"] }
      first -> off [label="   \l"]; off -> h [label="on   \l"]; on -> off [label="off   \l", ltail=cluster_on]
      self_tr [shape=point, style=invis]; on -> self_tr [label="again   \l", arrowhead=none, ltail=cluster_on]; self_tr -> on [lhead=cluster_on])",
          "on,next one,off,on,again"),
      "a > b > off > b > a");
}

}  // namespace
}  // namespace misstep
