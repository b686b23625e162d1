#include <gmock/gmock.h>

#include <optional>

#include "import/imported.hpp"
#include "misstep/base/random.hpp"
#include "misstep/spec/variables.hpp"

namespace misstep {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using testing::UnorderedElementsAre;

std::string scxml(const std::string& body) {
  return "<scxml xmlns='http://www.w3.org/2005/07/scxml' version='1.0'>\n" + body + "</scxml>";
}

TEST(Scxml, ADescriptorMatchesTheEventsThatItIsAPrefixOf) {
  const Model model = parse_model(scxml(R"(
      <state id="a"><transition event="error.disk errors" target="b"/></state>
      <state id="b"><transition event="error.*" target="c"/></state>
      <final id="c"/>)"),
                                  "a.scxml");
  EXPECT_THAT(edges_of(model), UnorderedElementsAre("a: error.disk -> b", "a: errors -> b", "b: error -> c",
                                                    "b: error.disk -> c"));
  EXPECT_THAT(accepting_of(model), ElementsAre("c"));
}

TEST(Scxml, CompletionAndTransitionsWithoutAnEventJoinTheStep) {
  const Model model = parse_model(scxml(R"(
      <state id="p" initial="a">
        <final id="f"/>
        <state id="a"><transition event="go" target="f"/></state>
        <transition event="done.state.p" target="q"/>
      </state>
      <state id="q"><transition target="r"/></state>
      <state id="r"/>)"),
                                  "a.scxml");
  EXPECT_THAT(edges_of(model), ElementsAre("a: go -> r"));
}

TEST(Scxml, RefusesByNameAndLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"<invoke src='x'/>", "cannot honour an invoked service"},
      {"<onentry><script>require('fs')</script></onentry>", "cannot honour outside I/O"},
      {"<onentry><script src='a.js'/></onentry>", "cannot honour outside I/O"},
      {"<onexit><send event='e' target='http://localhost/'/></onexit>", "cannot honour outside I/O"},
      {"<onentry><send event='e' targetexpr=\"'#_parent'\"/></onentry>", "cannot honour outside I/O"},
      {"<onentry><script>var s = 'x'; for (;;) s += s</script></onentry>", "more than 64 MB"},
      {"<onentry><script>for (;;) try { for (;;); } catch (e) {}</script></onentry>", "more than 2 s"},
      {"<onentry><script>[1].includes(1)</script></onentry>", "ECMAScript 5"},
      {"<onentry><script>function f(n) { return function () { return n++ } }</script></onentry>",
       "a function inside another"},
      {"<transition event='e' cnd='false'/>", "the attribute \"cnd\""},
      {"<transition event='e' target='a a'/>", "different regions"},
      {"<transition event='e' target='z'/>", "no state has the id \"z\""},
      {"<state id='a'/>", "a second state"},
      {"<state id='b'><transition target='b'/></state>", "a loop of choices or transitions without an event"},
      {"<state id='b' id='c'/>", "XML"},
  };
  for (const auto& [line, cause] : cases) {
    EXPECT_THAT(refusal(scxml("<state id='a'>\n" + line + "</state>"), "a.scxml"),
                AllOf(StartsWith("a.scxml:3: "), HasSubstr(cause)));
  }
}

TEST(Scxml, NeverReadsAnExternalEntity) {
  const Files files;
  const std::string entity =
      "<!DOCTYPE scxml [<!ENTITY e SYSTEM '" + files.add("e.xml", "<state id='b'/>") + "'>]>";
  EXPECT_THAT(refusal(entity + scxml("<state id='a'>&e;</state>"), "a.scxml"),
              HasSubstr("declares an entity"));
}

/// A random chart over one number, run directly by the algorithm of the SCXML recommendation. Each action
/// is `n = (2 * n + k) % 5`, so that their order matters. State 0 is the document.
class DirectChart {
 public:
  static constexpr int kEvents = 2;

  explicit DirectChart(Random& random) : states_(kStates) {
    for (int id = 1; id < kStates; ++id) {
      Node& state = states_[id];
      state = {.parent = pick(random, id), .entry = pick(random, 5), .exit = pick(random, 5)};
      states_[state.parent].children.push_back(id);
      for (int left = pick(random, 3); left > 0; --left) {
        state.arrows.push_back({.event = pick(random, kEvents),
                                .below = 1 + pick(random, 5),
                                .target = pick(random, kStates),
                                .action = pick(random, 5),
                                .internal = random.chance(0.3)});
      }
    }
    descend(0);
  }

  [[nodiscard]] std::string text() const {
    return scxml("<datamodel><data id='n' expr='0'/></datamodel>" + inside(0));
  }
  [[nodiscard]] std::string now() const { return fmt::format("s{} [n={}]", leaf_, n_); }

  /// Returns whether a transition took the event.
  bool step(int event) {
    for (int source = leaf_; source != 0; source = states_[source].parent) {
      for (const Arrow& arrow : states_[source].arrows) {
        if (arrow.event != event || n_ >= arrow.below) continue;
        take(source, arrow);
        return true;
      }
    }
    return false;
  }

 private:
  static constexpr int kStates = 7;

  struct Arrow {
    int event, below, target, action;  // a target of 0 is none
    bool internal;
  };
  struct Node {
    int parent = 0, entry = 0, exit = 0;
    std::vector<int> children;
    std::vector<Arrow> arrows;
  };

  static int pick(Random& random, int bound) { return static_cast<int>(random.below(bound)); }
  static std::string assign(int k) {
    return fmt::format("<assign location='n' expr='(2 * n + {}) % 5'/>", k);
  }
  void run(int k) { n_ = (2 * n_ + k) % 5; }

  [[nodiscard]] std::string inside(int parent) const {
    std::string text;
    for (const int id : states_[parent].children) {
      const Node& state = states_[id];
      text += fmt::format("<state id='s{}'><onentry>{}</onentry><onexit>{}</onexit>\n", id,
                          assign(state.entry), assign(state.exit));
      for (const Arrow& arrow : state.arrows) {
        text += fmt::format("<transition event='e{}' cond='n &lt; {}' type='{}' {}>{}</transition>\n",
                            arrow.event, arrow.below, arrow.internal ? "internal" : "external",
                            arrow.target == 0 ? "" : fmt::format("target='s{}'", arrow.target),
                            assign(arrow.action));
      }
      text += inside(id) + "</state>\n";
    }
    return text;
  }

  [[nodiscard]] bool is_below(int id, int ancestor) const {
    return id != 0 && (states_[id].parent == ancestor || is_below(states_[id].parent, ancestor));
  }

  void take(int source, const Arrow& arrow) {
    if (arrow.target == 0) return run(arrow.action);
    int domain = arrow.internal && is_below(arrow.target, source) ? source : states_[source].parent;
    while (!is_below(arrow.target, domain)) domain = states_[domain].parent;
    for (int id = leaf_; id != domain; id = states_[id].parent) run(states_[id].exit);
    run(arrow.action);
    for (int id = 1; id < kStates; ++id) {  // a parent's number is less than its children's
      if (is_below(id, domain) && (id == arrow.target || is_below(arrow.target, id))) run(states_[id].entry);
    }
    descend(arrow.target);
  }

  void descend(int id) {
    for (leaf_ = id; !states_[leaf_].children.empty(); run(states_[leaf_].entry))
      leaf_ = states_[leaf_].children[0];
  }

  std::vector<Node> states_;
  int leaf_ = 0;
  int n_ = 0;
};

TEST(Scxml, RunsAsADirectInterpreterDoes) {
  int steps = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    DirectChart chart(random);
    SCOPED_TRACE(chart.text());
    const Model model = parse_model(chart.text(), "a.scxml");
    const Stepper stepper(model);
    Configuration now = stepper.start();
    for (int left = 20; left > 0; --left) {
      ASSERT_EQ(stepper.spell(now), chart.now());
      const auto event = static_cast<int>(random.below(DirectChart::kEvents));
      const Input input = model.inputs.find(fmt::format("e{}", event));
      const std::vector<Id> edges = input == kNone ? std::vector<Id>{} : stepper.enabled(now, input);
      ASSERT_EQ(edges.size(), chart.step(event) ? 1 : 0);
      if (!edges.empty()) steps += int{stepper.take(now, edges[0])};
    }
  }
  EXPECT_GT(steps, 500);
}

}  // namespace
}  // namespace misstep
