#include <gmock/gmock.h>

#include "import/imported.hpp"
#include "misstep/cover/cover.hpp"

namespace misstep {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using testing::UnorderedElementsAre;

/// One vertex, and a loop on line 3 with these fields.
std::string walker_loop(const std::string& setup, const std::string& fields) {
  return R"({"models": [{"startElementId": "v", "actions": [")" + setup + R"("],
      "vertices": [{"id": "v", "name": "v"}],
      "edges": [{"id": "e", "name": "e", "sourceVertexId": "v", "targetVertexId": "v", )" +
         fields + "}]}]}";
}

std::string yed_node(std::string_view id, std::string_view label) {
  return fmt::format(
      "<node id='{}'><data><y:ShapeNode><y:NodeLabel>{}</y:NodeLabel></y:ShapeNode></data></node>\n", id,
      label);
}

std::string yed_edge(std::string_view from, std::string_view to, std::string_view label) {
  return fmt::format(
      "<edge source='{}' "
      "target='{}'><data><y:PolyLineEdge><y:EdgeLabel>{}</y:EdgeLabel></y:PolyLineEdge></data></edge>\n",
      from, to, label);
}

std::string yed_graph(const std::string& body) {
  return "<graphml xmlns:y='http://www.yworks.com/xml/graphml'><graph>\n" + body + "</graph></graphml>";
}

TEST(GraphWalker, JoinsSharedStatesAndKeepsVariablesApart) {
  const Model model = parse_model(R"({"models": [
    {"name": "One", "startElementId": "e0", "actions": ["seen = false;"],
     "vertices": [{"id": "n0", "name": "v_Home", "sharedState": "HOME"}],
     "edges": [{"id": "e0", "name": "e_Open", "targetVertexId": "n0", "actions": ["seen = true;"]}]},
    {"name": "Two", "actions": ["var seen = false;"],
     "vertices": [{"id": "n0", "name": "v_Home", "sharedState": "HOME"}, {"id": "n1", "name": "v_Help"}],
     "edges": [{"id": "e0", "name": "e_Ask", "sourceVertexId": "n0", "targetVertexId": "n1", "guard": "seen === false"},
               {"id": "e1", "sourceVertexId": "n1", "targetVertexId": "n0"}]}]})",
                                  "a.json");
  EXPECT_THAT(edges_of(model),
              ElementsAre("Start: e_Open {seen = true} -> v_Home",
                          "v_Home: e_Ask [seen_Two == false] -> v_Help", "v_Help: ε -> v_Home"));
  EXPECT_EQ(model.states[model.initial], "Start");
  EXPECT_EQ(model.edges[1].line, 7);
}

TEST(GraphWalker, FindsTheRangeOfANumberAndCutsNoneOff) {
  const Model bounded =
      parse_model(walker_loop("n = 2;", R"("guard": "n < 5", "actions": ["n += 2;"])"), "a.json");
  EXPECT_EQ(bounded.variables, "n: 0..6 = 2");
  EXPECT_THAT(bounded.notes, ElementsAre());
  EXPECT_THAT(parse_model(walker_loop("n = 0;", R"("actions": ["n++;"])"), "a.json").notes,
              ElementsAre(HasSubstr("not followed: n")));
  EXPECT_EQ(
      parse_model(walker_loop("n = 3;", R"("guard": "n > 2", "actions": ["n++;"])"), "a.json").variables,
      "n: -1000000000..1000000000 = 3");
}

TEST(GraphWalker, RunsItsScriptsAsJavaScript) {
  const Model model =
      parse_model(walker_loop("let cart = [];",
                              R"("guard": "cart.length < 2", "actions": ["if (true) cart.push('a');"])"),
                  "a.json");
  EXPECT_THAT(edges_of(model), ElementsAre(R"(v [cart=[]]: e -> v [cart=["a"]])",
                                           R"(v [cart=["a"]]: e -> v [cart=["a","a"]])"));
  EXPECT_THAT(parse_model(walker_loop("", R"json("guard": "ready()")json"), "a.json").inputs.all(),
              ElementsAre("e [ready()]"));
}

TEST(GraphWalker, RefusesAScriptByNameAndLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("actions": ["print(n);"])", "outside I/O: this script uses \"print\""},
      {R"("actions": ["n = [1].map(x => x);"])", "cannot honour"},
      {R"("actions": ["n = ;"])", "SyntaxError"},
  };
  for (const auto& [fields, cause] : cases) {
    EXPECT_THAT(refusal(walker_loop("n = 0;", fields), "a.json"),
                AllOf(StartsWith("a.json:3: cannot honour"), HasSubstr(cause)));
  }
  EXPECT_THAT(refusal(R"({"name": "x"})", "a.json"), HasSubstr("not a GraphWalker model"));
}

TEST(GraphWalker, ReadsTheKeywordsOfYedLabels) {
  const Model model = parse_model(
      yed_graph(yed_node("s", "Start") + yed_node("a", "v_A\nINIT: on = false;\nREQTAG: R1, R2") +
                yed_node("b", "v_A") + yed_node("c", "v_C\nBLOCKED") + yed_edge("s", "a", "e_Init") +
                yed_edge("a", "b", "e_Go [!on] / on = true;\nweight=0.3") + yed_edge("a", "c", "e_Lost")),
      "a.graphml");
  EXPECT_THAT(edges_of(model), ElementsAre("Start: e_Init -> v_A", "v_A: e_Go [!on] {on = true} -> v_A#2"));
  EXPECT_THAT(model.notes, ElementsAre(AllOf(StartsWith("a.graphml:7: "), HasSubstr("BLOCKED"))));
}

TEST(GraphWalker, TheStartEdgeIsOneEdgeThoughItHasASource) {
  const Model model =
      parse_model(R"({"startElementId": "e", "vertices": [{"id": "v", "name": "v"}], "edges": [
      {"id": "f", "name": "f", "sourceVertexId": "v", "targetVertexId": "v"},
      {"id": "e", "name": "e", "sourceVertexId": "v", "targetVertexId": "v"}]})",
                  "a.json");
  const Cover cover = find_cover(model, {});
  EXPECT_EQ(cover.goals, 2);
  ASSERT_EQ(cover.tests.size(), 1);
  EXPECT_THAT(model.inputs.spell(run_of(cover, cover.tests[0]).inputs), ElementsAre("e", "f"));
}

TEST(GraphWalker, AFolderIsOneModel) {
  const Files files;
  files.add("a.graphml",
            yed_graph(yed_node("s", "Start") + yed_node("a", "v_A SHARED:X") + yed_edge("s", "a", "e_In")));
  files.add("b.graphml",
            yed_graph(yed_node("a", "v_A SHARED:X") + yed_node("b", "v_B") + yed_edge("a", "b", "e_On")));
  EXPECT_THAT(edges_of(read_model(files.path(""))),
              UnorderedElementsAre("Start: e_In -> v_A", "v_A: e_On -> v_B"));
}

TEST(GraphWalker, NamesTheLineOfABrokenGraph) {
  const std::string vertex = yed_node("a", "v_A");
  EXPECT_EQ(refusal(yed_graph(vertex + yed_edge("a", "z", "e")), "a.graphml"),
            "a.graphml:3: no vertex has the id \"z\"");
  EXPECT_EQ(refusal(yed_graph(vertex + yed_edge("a", "a", "e [x")), "a.graphml"),
            "a.graphml:3: this guard has no closing ]");
}

}  // namespace
}  // namespace misstep
