#include <fmt/core.h>
#include <gmock/gmock.h>

#include "misstep/statechart/statechart.hpp"
#include "statechart/played.hpp"

namespace misstep {
namespace {

/// Whether `condition` holds once `actions` have run in a chart with `data`, and `event` has come.
bool script_leads_to(const std::string& data, const std::string& actions, const std::string& condition) {
  const Model model = scxml_chart(fmt::format(
      "<datamodel>{}</datamodel><state id='a'><transition event='go' target='b'>{}</transition></state>"
      "<state id='b'><transition event='look' cond=\"{}\" target='yes'/></state><state id='yes'/>",
      data, actions, condition));
  return states_after(model, "go|look") == "b|yes";
}

TEST(ScxmlMeaning, RunsExecutableContent) {
  const std::string sum = "<data id='n' expr='0'/><data id='list'>[1, 2, 3]</data>";
  const std::string loop =
      "<foreach array='list' item='x' index='i'><assign location='n' expr='n + x * i'/></foreach>";
  EXPECT_TRUE(script_leads_to(sum, loop, "n === 8"));
  EXPECT_FALSE(script_leads_to(sum, loop, "n === 7"));
  EXPECT_TRUE(script_leads_to(sum,
                              "<if cond='n == 1'><assign location='n' expr='10'/><elseif cond='n == 0'/>"
                              "<assign location='n' expr='20'/><else/><assign location='n' expr='30'/></if>",
                              "n == 20"));
}

TEST(ScxmlMeaning, KeepsAnyDataFromStepToStep) {
  EXPECT_TRUE(script_leads_to(
      "",
      "<script>function P(x) { this.x = x } P.prototype.twice = function () { return 2 * this.x };"
      "var p = new P(2), same = p, odd = [NaN, undefined, 'a\\n\"', -0], ring = {}; ring.next = "
      "ring</script>",
      "p.twice() == 4 &amp;&amp; same === p &amp;&amp; ring.next === ring &amp;&amp; isNaN(odd[0]) "
      "&amp;&amp; odd[2].length == 3 &amp;&amp; 1 / odd[3] &lt; 0"));
}

TEST(ScxmlMeaning, RaisedEventsComeBeforeSentOnesAndAfterEventlessTransitions) {
  const Model model = scxml_chart(R"(
      <state id="a"><transition event="go" target="b"><send event="late"/><raise event="soon"/></transition></state>
      <state id="b"><transition target="c"/><transition event="*" target="wrong"/></state>
      <state id="c"><transition event="soon" target="d"/><transition event="*" target="wrong"/></state>
      <state id="d"><transition event="late" target="e"/></state><state id="e"/><state id="wrong"/>)");
  EXPECT_EQ(states_after(model, "go.now"), "e");
}

TEST(ScxmlMeaning, AFailingScriptEndsItsBlockAndRaisesAnError) {
  const Model model = scxml_chart(R"(<datamodel><data id="n" expr="0"/></datamodel>
      <state id="a">
        <onexit><assign location="n.x.y" expr="1"/><assign location="n" expr="n + 1"/></onexit>
        <onexit><assign location="n" expr="n + 10"/></onexit>
        <transition event="go" target="b"/>
      </state>
      <state id="b"><transition event="error.execution" cond="n == 10" target="c"/></state><state id="c"/>)");
  EXPECT_EQ(states_after(model, "go"), "c");
}

TEST(ScxmlMeaning, AParallelStateIsDoneWhenAllItsRegionsAre) {
  const Model model = scxml_chart(R"x(<parallel id="p">
      <state id="l"><state id="a"><transition event="x" target="fa"/></state><final id="fa"/></state>
      <state id="r"><state id="b"><transition event="y" cond="In('fa') || false" target="fb"/></state><final id="fb"/></state>
      <transition event="done.state.p" target="end"/></parallel><final id="end"/>)x");
  EXPECT_EQ(states_after(model, "y|x|y|x"), "a,b|b,fa|end|end");
}

TEST(ScxmlMeaning, AGuardOnOutsideDataStaysInTheInputsName) {
  const Model model = scxml_chart(R"x(<datamodel><data id="sum" expr="0"/></datamodel>
      <state id="a">
        <transition event="pay" cond="_event.data.ok" target="b"><assign location="sum" expr="_event.data.sum"/></transition>
      </state>
      <state id="b"><transition cond="sum > 9" target="big"/><transition target="small"/></state>
      <state id="big"/><state id="small"/>)x");
  EXPECT_THAT(model.inputs.all(),
              testing::ElementsAre("pay", "pay [_event.data.ok]", "pay [_event.data.ok] [sum > 9]"));
  EXPECT_EQ(states_after(model, "pay|pay [_event.data.ok]"), "a|small");
  EXPECT_EQ(states_after(model, "pay [_event.data.ok] [sum > 9]"), "big");
}

TEST(ScxmlMeaning, ADelayedEventIsATimerThatCanBeCancelled) {
  const Model model = scxml_chart(R"(
      <state id="a"><onentry><send id="t" event="late" delay="1.5s"/></onentry>
        <transition event="stop"><cancel sendid="t"/></transition><transition event="late" target="b"/></state>
      <state id="b"/>)");
  EXPECT_THAT(model.inputs.all(), testing::ElementsAre("stop", "after(1500ms)"));
  EXPECT_EQ(states_after(model, "after(1500ms)"), "b");
  EXPECT_EQ(states_after(model, "stop|after(1500ms)"), "a|a");
}

TEST(ScxmlMeaning, AnEventlessLoopMaySettleLate) {
  const Model model = scxml_chart(R"(<datamodel><data id="n" expr="0"/></datamodel>
      <state id="a"><transition event="go" target="b"/></state>
      <state id="b"><transition cond="n &lt; 1000"><assign location="n" expr="n + 1"/></transition><transition target="c"/></state>
      <state id="c"/>)");
  EXPECT_THAT(model.states.all(), testing::ElementsAre("a [n=0]", "c [n=1000]"));
}

}  // namespace
}  // namespace misstep
