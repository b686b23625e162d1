#include <gmock/gmock.h>
#include <graphviz/cgraph.h>

#include <set>

#include "misstep/formats/dot/reader.hpp"
#include "misstep/formats/dot/writer.hpp"
#include "support/machines.hpp"
#include "support/program.hpp"
#include "support/sanitizer.hpp"

namespace misstep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> transitions(const Model& model) {
  std::vector<std::string> all;
  all.reserve(model.edges.size());
  for (const Model::Edge& edge : model.edges) {
    all.push_back(model.states[edge.from] + ">" + model.states[edge.to] + " " +
                  (edge.input == kNone ? "-" : model.inputs[edge.input]) +
                  (edge.output == kNone ? "" : ";" + model.outputs[edge.output]));
  }
  return all;
}

std::vector<std::string> transitions(const std::string& body) {
  return transitions(read_dot("digraph {" + body + "}", "m"));
}

// Each edge with its label and the shape of its target, as Graphviz's own parser has them.
std::multiset<std::string> by_graphviz(const std::string& text) {
  Agraph_t* const graph = agmemread(text.c_str());
  if (graph == nullptr) return {"refused"};
  const auto attribute = [](void* object, std::string name) {
    const char* const value = agget(object, name.data());
    return std::string(value == nullptr ? "" : value);
  };
  std::multiset<std::string> edges;
  for (Agnode_t* node = agfstnode(graph); node != nullptr; node = agnxtnode(graph, node)) {
    for (Agedge_t* edge = agfstout(graph, node); edge != nullptr; edge = agnxtout(graph, edge)) {
      const std::string from = agnameof(node);
      edges.insert(from + ">" + agnameof(aghead(edge)) + " " + attribute(edge, "label") + " " +
                   attribute(aghead(edge), "shape"));
    }
  }
  agclose(graph);
  return edges;
}

std::string random_statements(Random& random, int depth) {
  const auto pick = [&](std::initializer_list<const char*> all) {
    return std::string(all.begin()[random.below(all.size())]);
  };
  const auto node = [&] {
    return pick({"a", "b", "\"b\"", "c:port", "d:p:n", "-1.5", "\"e\" + \"f\"", "\"g\\\nh\"", "é", "a, c"});
  };
  const auto end = [&] {
    return depth > 0 && random.chance(0.25)
               ? pick({"", "subgraph", "SubGraph "}) + "{" + random_statements(random, depth - 1) + "}"
               : node();
  };
  const auto list = [&] {
    return pick(
        {"[label=x]", "[label=\"y z\", shape=box]", "[shape=oval; color=red][label=<<b>w</b>>]", "[]"});
  };
  std::string text;
  for (Id left = random.below(5); left > 0; --left) {
    const Id kind = random.below(6);
    text += kind == 0   ? pick({"node", "EDGE", "graph"}) + list()
            : kind == 1 ? node() + list()
            : kind == 2 ? "rankdir = LR"
                        : end() + " -> " + end() + (random.chance(0.3) ? "->" + end() : "") +
                              (random.chance(0.6) ? list() : "");
    text += pick({";", "\n", " /* } */ ", " // a -> b\n", "\n# 1 \"x\"\n"});
  }
  return text;
}

TEST(Dot, ReadsWhatGraphvizReads) {
  std::size_t edges = 0;
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    Random random(seed);
    const std::string text = "digraph g {" + random_statements(random, 2) + "}";
    const DotGraph graph = parse_dot(text, "m");
    std::multiset<std::string> ours;
    for (const DotGraph::Edge& edge : graph.edges) {
      ours.insert(graph.names[edge.from] + ">" + graph.names[edge.to] + " " +
                  std::string(graph.value(edge.attributes, DotGraph::Key::kLabel)) + " " +
                  std::string(graph.value(graph.nodes[edge.to].attributes, DotGraph::Key::kShape)));
    }
    ASSERT_EQ(ours, by_graphviz(text)) << text;
    edges += ours.size();
  }
  EXPECT_GT(edges, 1000);
}

TEST(Dot, KnowsEachWayToLabelAnEdge) {
  EXPECT_THAT(transitions(R"(a -> b [label="x/y"]; a -> a [label="GET /p / 200 a/b"])"),
              ElementsAre("a>b x;y", "a>a GET /p;200 a/b"));
  EXPECT_THAT(transitions(R"(a -> b [label="x | y / 1\nz / 2"])"),
              ElementsAre("a>b x;1", "a>b y;1", "a>b z;2"));
  EXPECT_THAT(transitions("a -> b [label=<x | y<br />u / v &amp; w>]"),
              ElementsAre("a>b x;u / v & w", "a>b y;u / v & w"));
  EXPECT_THAT(transitions("a -> b [label=<<table><tr><td>é</td><td>/</td><td>y</td></tr></table>>]"),
              ElementsAre("a>b é;y"));
  EXPECT_THAT(transitions(R"(a [label="{ a | 0 }"]; b [label="b / 1"]; a -> b [label=x])"),
              ElementsAre("a>b x;1"));
  EXPECT_THAT(transitions(R"(kind=acceptor; a -> b [label="GET /"]; b -> a; b -> b [label="ε"])"),
              ElementsAre("a>b GET /", "b>a -", "b>b -"));
}

TEST(Dot, FindsTheInitialStateAndSaysWhenItGuessed) {
  const auto initial = [](const std::string& more) {
    const Model model = read_dot("digraph { a -> b [label=x]\n" + more + "}", "m");
    return model.states[model.initial] +
           (model.notes.empty() ? "" : " " + model.notes[0].substr(model.notes[0].rfind(", ") + 2));
  };
  EXPECT_EQ(initial("__start0 -> b [label=\"\"]"), "b");
  EXPECT_EQ(initial("entry [shape=point]; entry -> b"), "b");
  EXPECT_EQ(initial("b [color=red]"), "b the red one");
  EXPECT_EQ(initial(""), "a the first in the file that has a way out");
}

TEST(Dot, NamesTheLineAndCauseOfAFault) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "m:1: expected \"digraph\", found the end"},
           {"graph { a -- b }", "m:1: this graph is undirected"},
           {"digraph {\na -> -> b }", "m:2: expected a name, found \"->\""},
           {"digraph {\n\na -> b [label=\"x]\n}", "m:3: this quotation mark is never closed"},
           {"digraph { a -> b [label=\"x/y\"]\nb -> a [label=z] }",
            "m:1: the slash in \"x/y\" may come before an output, or be part of the name"},
           {"digraph { a -> b [cost=-1] }", "m:1: cost is \"-1\""},
           {"digraph { a -> b }\ndigraph { c }", "m:2: expected the end of the file"},
           {"digraph " + std::string(100'000, '{'), "m:1: nested more than 200 deep"}}) {
    const std::string& source = text;
    EXPECT_THAT(error_of([&] { (void)read_dot(source, "m"); }), HasSubstr(message));
  }
}

TEST(Dot, WritesAnyNamesSoThatBothReadersTakeThem) {
  const std::vector<std::string> pieces{"",        " ",   "/",  " / ", " | ", "\"",
                                        "\\",      "\\n", "\n", "<",   "{",   "node",
                                        "__start", "ε",   "1",  "a",   "é",   std::string(20'000, 'x')};
  for (std::uint64_t seed = 0; seed < seed_count(300U); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const auto names = [&] {
      Names all;
      while (all.size() < 3)
        all.add(pieces[random.below(pieces.size())] + pieces[random.below(pieces.size())]);
      return all;
    };
    Model model =
        to_model(random_mealy({.states = 3, .inputs = 3, .outputs = 3}, seed), names(), names(), names());
    model.kind = static_cast<Model::Kind>(seed % 3);
    for (State state = 0; state < 3 && model.kind == Model::Kind::kMoore; ++state)
      model.nodes[state].output = state;
    for (Model::Edge& edge : model.edges)
      edge.output = model.kind == Model::Kind::kMealy ? edge.output : model.nodes[edge.to].output;
    const std::string text = write_dot(model);
    ASSERT_EQ(by_graphviz(text).size(), model.edges.size() + 1);
    ASSERT_TRUE(transitions(read_dot(text, "m")) == transitions(model));
  }
}

}  // namespace
}  // namespace misstep
