#include "misstep/formats/edit/chart_edit.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "misstep/base/text.hpp"
#include "misstep/formats/model_file.hpp"

namespace misstep {
namespace {

/// A chart's file, and what a change does to it.
class ChartFile {
 public:
  using Kind = ChartChange::Kind;

  ChartFile(std::string text, const std::string& name, std::size_t line = 0)
      : text_(std::move(text)), chart_(*parse_model(text_, name, {}, line).statechart) {}

  [[nodiscard]] const Statechart& chart() const { return chart_; }

  [[nodiscard]] Id node(const std::string& name) const {
    return static_cast<Id>(std::ranges::find(chart_.nodes, name, &Statechart::Node::name) -
                           chart_.nodes.begin());
  }

  /// The change that leaves the first arrow for `event` as it is.
  [[nodiscard]] ChartChange arrow(const std::string& event) const {
    const auto found = std::ranges::find(chart_.arrows, event, &Statechart::Arrow::event);
    return {.index = static_cast<Id>(found - chart_.arrows.begin()), .arrow = *found};
  }

  /// The lines that went, after "-", and those that came, after "+".
  [[nodiscard]] std::string after(const std::vector<ChartChange>& changes) const {
    const auto edited = edit_chart(text_, chart_, changes);
    if (!edited) return "refused";
    std::string difference;
    const auto add = [&](const char* sign, const std::string& text, const std::string& other) {
      for (const std::string_view line : split(text, '\n')) {
        if (std::ranges::count(split(other, '\n'), line) == 0) difference.append(sign).append(line);
      }
    };
    add("-", text_, *edited);
    add("+", *edited, text_);
    return difference;
  }

  [[nodiscard]] std::string changed(const std::string& event,
                                    const std::function<void(Statechart::Arrow&)>& change) const {
    ChartChange made = arrow(event);
    change(made.arrow);
    const std::string difference = after({made});
    return difference.substr(difference.find("+  ") + 1);
  }

  [[nodiscard]] std::string retargeted(const std::string& event, const std::string& target) const {
    return changed(event, [&](Statechart::Arrow& each) { each.to = {node(target)}; });
  }

  [[nodiscard]] std::string removed(const std::string& event) const {
    return after({{.kind = Kind::kRemoved, .index = arrow(event).index}});
  }

  [[nodiscard]] std::string added(const std::string& from, const std::string& event,
                                  const std::string& to) const {
    return after({{.kind = Kind::kAdded, .arrow = {.from = node(from), .to = {node(to)}, .event = event}}});
  }

 private:
  std::string text_;
  Statechart chart_;
};

constexpr const char* kMermaidPage = R"(```mermaid
stateDiagram
[*] --> other
```
```mermaid
stateDiagram-v2
  %% vars: n: 0..3 = 0
  [*] --> off
  off --> on: start / n = 0 %% as agreed
  state on {
    [*] --> low
    low --> high: up [n<3] / beep, n++
    high --> low: down | slow
  }
  on --> off: up [n >= 3] / stop()
  off --> on[H]: resume
  off --> gone
  off: entry / dark()
```
)";

TEST(ChartEdit, ChangesOneLineOfAMermaidPage) {
  const ChartFile file(kMermaidPage, "a.md", 8);
  EXPECT_EQ(file.retargeted("start", "high"), "  off --> high: start / n = 0 %% as agreed");
  EXPECT_EQ(file.retargeted("to_gone", "on"), "  off --> on: to_gone");
  EXPECT_EQ(file.changed("start", [](auto& arrow) { arrow.actions.clear(); }),
            "  off --> on: start %% as agreed");
  EXPECT_EQ(file.changed("up", [](auto& arrow) { arrow.actions.erase(arrow.actions.begin()); }),
            "    low --> high: up [n<3] / n++");
  EXPECT_EQ(file.changed("resume", [](auto& arrow) { arrow.actions = {{.text = "f(); g()"}}; }),
            "  off --> on[H]: resume / f()#59; g()");
  EXPECT_EQ(file.retargeted("slow", "high"), "    high --> low: down+    high --> high: slow");
  EXPECT_EQ(file.removed("resume"), "-  off --> on[H]: resume");
  EXPECT_EQ(file.added("high", "trip", "off"), "+  high --> off: trip");
  EXPECT_EQ(file.after({{.kind = ChartFile::Kind::kHistory, .index = file.node("[H]")}}),
            "-  off --> on[H]: resume+  off --> on[H*]: resume");
  EXPECT_EQ(file.after({{.kind = ChartFile::Kind::kEntry, .index = file.node("off")}}),
            "-  off: entry / dark()");
  EXPECT_EQ(
      file.after({{.kind = ChartFile::Kind::kExit, .index = file.node("off"), .actions = {{.text = "f()"}}}}),
      "+  off: exit / f()");
}

TEST(ChartEdit, MovesALimitWithItsSiblingAndItsRange) {
  const ChartFile file(kMermaidPage, "a.md", 8);
  ChartChange change = file.arrow("up");
  change.arrow.guard = "n < 4";
  change.other_guards = {
      {static_cast<Id>(std::ranges::find(file.chart().arrows, "n >= 3", &Statechart::Arrow::guard) -
                       file.chart().arrows.begin()),
       "n >= 4"}};
  change.variables.emplace(file.chart().variables).types[0].high = 4;
  EXPECT_THAT(file.after({change}), testing::EndsWith("+  %% vars: n: 0..4 = 0+    low --> high: up [n<4] / "
                                                      "beep, n+++  on --> off: up [n >= 4] / stop()"));
  change.skipped = {"dark()"};
  EXPECT_EQ(file.after({change}), "refused");
}

TEST(ChartEdit, KeepsPlantUmlsLookAndLineEnds) {
  const ChartFile file(
      "@startuml\r\n[*] -> a\r\n  a -up[#red]-> b : go / f()\r\n  b --> a : back\r\n@enduml\r\n", "a.puml");
  EXPECT_EQ(file.retargeted("go", "a"), "  a -up[#red]-> a : go / f()\r");
  EXPECT_EQ(file.changed("go", [](auto& arrow) { arrow.actions[0].text = "g()"; }),
            "  a -up[#red]-> b : go / g()\r");
  EXPECT_EQ(file.added("b", "stay", "b"), "+  b --> b : stay\r");
}

TEST(ChartEdit, KeepsAStateInItsBlock) {
  const ChartFile file("@startuml\n[*] -> P\nstate P {\n  [*] -> a\n  a -> b : go\n}\nb -> c : on\n@enduml\n",
                       "a.puml");
  EXPECT_EQ(file.retargeted("go", "a"), "  state b+  a -> a : go");
}

TEST(ChartEdit, ChangesAChartInDot) {
  const ChartFile file("digraph {\n  kind=chart\n  a -> b [label=\"go / f()\"]\n}\n", "a.dot");
  EXPECT_EQ(file.retargeted("go", "a"), "  a -> a [label=\"go / f()\"]");
  EXPECT_EQ(file.changed("go", [](auto& arrow) { arrow.actions[0].text = "g()"; }),
            "  a -> b [label=\"go / g()\"]");
  EXPECT_EQ(file.added("b", "back", "a"), "+  b -> a [label=\"back\"]");
}

TEST(ChartEdit, ChangesOneElementOfScxml) {
  const ChartFile file(R"(<scxml xmlns="http://www.w3.org/2005/07/scxml">
 <datamodel><data id="n" expr="0"/></datamodel>
 <state id="a">
  <history id="h"><transition target="a1"/></history>
  <state id="a1"/>
  <!-- <transition event="go" target="b"/> -->
  <transition event="go" cond="n &lt; 3"
    target='b'>
   <assign location="n" expr="n + 1"/>
  </transition>
 </state>
 <state id="b">
  <transition event="back" target="h"/>
 </state>
</scxml>)",
                       "a.scxml");
  EXPECT_EQ(file.retargeted("go", "a1"), "    target='a1'>");
  EXPECT_EQ(file.changed("go", [](auto& arrow) { arrow.guard = "n < 4"; }),
            R"(  <transition event="go" cond="n &lt; 4")");
  EXPECT_EQ(file.changed("go", [](auto& arrow) { arrow.actions.clear(); }),
            R"(-   <assign location="n" expr="n + 1"/>)");
  EXPECT_EQ(file.removed("back"), R"(-  <transition event="back" target="h"/>)");
  EXPECT_EQ(file.added("b", "stay", "b"), R"(+  <transition event="stay" target="b"/>)");
  EXPECT_THAT(file.after({{.kind = ChartFile::Kind::kHistory, .index = file.node("h")}}),
              testing::HasSubstr(R"(+  <history id="h" type="deep">)"));
}

TEST(ChartEdit, ChangesOneValueOfXState) {
  const ChartFile file(R"({"id": "m", "initial": "a", "states": {
  "a": {"on": {
    "go": "b",
    "stay": { "target": "a", "actions": ["f", "g"] }
  }},
  "b": {"initial": "c", "always": {"target": ".h", "guard": "g"}, "states": {"c": {}, "h": {"type": "history"}}}
}})",
                       "a.json");
  EXPECT_EQ(file.retargeted("go", "c"), R"(    "go": "#m.b.c",)");
  EXPECT_EQ(file.changed("stay", [](auto& arrow) { arrow.actions.pop_back(); }),
            R"(    "stay": { "target": "a", "actions": ["f"] })");
  EXPECT_EQ(file.removed("go"), R"(-    "go": "b",)");
  EXPECT_THAT(file.added("b", "back", "a"), testing::HasSubstr(R"("on": {"back":"a"})"));
  EXPECT_THAT(file.after({{.kind = ChartFile::Kind::kHistory, .index = file.node("h")}}),
              testing::HasSubstr(R"("history": "deep")"));
}

TEST(ChartEdit, CanGiveEveryArrowEveryTarget) {
  const ChartFile file(kMermaidPage, "a.md", 8);
  for (Id index = 0; index < file.chart().arrows.size(); ++index) {
    for (const char* const target : {"off", "on", "low", "high", "gone", "[H]"}) {
      ChartChange change{.index = index, .arrow = file.chart().arrows[index]};
      if (file.chart().nodes[change.arrow.from].is_pseudo()) continue;
      change.arrow.to = {file.node(target)};
      EXPECT_NE(file.after({change}), "refused") << change.arrow.event << " to " << target;
    }
  }
}

}  // namespace
}  // namespace misstep
