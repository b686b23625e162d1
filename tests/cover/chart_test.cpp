// Message sequence charts: reading, writing, and the order of their events.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "misstep/base/random.hpp"
#include "misstep/formats/mscgen.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

// "a!x" and "b?x" for each pair of events of which the first must come before the second.
std::set<std::pair<std::string, std::string>> order_of(const Chart& chart) {
  const std::vector<ChartEvent> events = events_of(chart);
  std::vector<std::set<std::string>> earlier;
  std::set<std::pair<std::string, std::string>> order;
  const auto name = [&](const ChartEvent& event) {
    return chart.entities[event.entity] + (event.sends ? "!" : "?") + event.label;
  };
  for (const ChartEvent& event : events) {
    std::set<std::string> before;
    for (const Id other : event.after) {
      before.insert(name(events[other]));
      before.insert(earlier.at(other).begin(), earlier.at(other).end());
    }
    for (const std::string& other : before) order.emplace(other, name(event));
    earlier.push_back(std::move(before));
  }
  return order;
}

TEST(CombinedChart, OrdersEventsOnlyAlongLifelinesAndMessages) {
  for (int seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    Chart combined;
    std::vector<std::string> events;
    for (int part = 0; part < 3; ++part) {
      std::string text = part == 1 ? "msc { d, c, b, a;" : "msc { a, b, c, d;";
      for (Id left = 1 + random.below(3); left > 0; --left) {
        const char from = "abcd"[random.below(4)];
        const char to = "abcd"[(from - 'a' + 1 + random.below(3)) % 4];
        const std::size_t label = events.size();
        text += random.chance(0.5) ? fmt::format("{} -> {} [label=m{}];", from, to, label)
                                   : fmt::format("{} <= {} [label=m{}];", to, from, label);
        events.insert(events.end(), {fmt::format("{}!m{}", from, label), fmt::format("{}?m{}", to, label)});
      }
      append_chart(combined, read_mscgen(text + "}", "part.msc"), "part");
    }
    std::set<std::pair<std::string, std::string>> expected;
    for (std::size_t late = 0; late < events.size(); ++late) {
      for (std::size_t early = 0; early < late; ++early) {
        if (events[early][0] != events[late][0] && !(early % 2 == 0 && late == early + 1)) continue;
        expected.emplace(events[early], events[late]);
        for (const std::string& first : events) {
          if (expected.contains({first, events[early]})) expected.emplace(first, events[late]);
        }
      }
    }
    ASSERT_EQ(order_of(combined), expected);
    ASSERT_EQ(order_of(read_mscgen(write_mscgen(combined), "again.msc")), expected);
  }
}

TEST(Mscgen, MessagesCanCrossBeLostAndBeBroadcast) {
  const auto order = order_of(read_mscgen(R"(msc { a, b, c;
    a -> b [label=slow, arcskip=2]; a -> b [label=quick]; a -x b [label=lost]; c -> * [label=all]; })",
                                          "c.msc"));
  EXPECT_TRUE(order.contains({"b?quick", "b?slow"}));
  EXPECT_TRUE(order.contains({"a!slow", "a!quick"}));
  EXPECT_TRUE(order.contains({"c!all", "a?all"}) && order.contains({"c!all", "b?all"}));
  EXPECT_FALSE(order.contains({"a!lost", "b?lost"}));
  EXPECT_FALSE(order.contains({"a!slow", "c!all"}));
}

TEST(Mscgen, WritesWhatMscgenReads) {
  const std::string text = write_mscgen(read_mscgen(R"(# a comment
    MSC { hscale = "1.5", arcgradient = 8;
      "my client" [label="The \"client\""], "note", 7;
      /* all kinds */ "my client" =>> "note" [label="two\nlines", textcolour="#ff0000"], 7 :> 7;
      ...; --- [label="later"]; |||;
      "note" <<>> 7; 7 x- "note"; 7 abox "note" [label="a box"]; * <- 7 [arcskip="3"]; })",
                                                    "all.msc"));
  EXPECT_EQ(write_mscgen(read_mscgen(text, "again.msc")), text);
  const Outcome drawn = run_command({"mscgen", "-T", "svg", "-o", "-"}, text);
  EXPECT_EQ(drawn.status, 0) << drawn.err << text;
  EXPECT_THAT(drawn.out, testing::HasSubstr("a box"));
}

TEST(Mscgen, NamesTheLineAndCauseOfAMistake) {
  const auto error = [](const std::string& text) {
    return error_of([&] { (void)read_mscgen(text, "x.msc"); });
  };
  EXPECT_EQ(error("msc { a, b;\na -> c; }"), "x.msc:2: there is no entity \"c\"; the chart declares a, b");
  EXPECT_EQ(error("msc { a, b;\n\na loop b { a -> b; }; }"),
            "x.msc:3: \"loop\" is no arrow or box of mscgen; draw choices and loops as a graph of charts");
  EXPECT_EQ(error("msc { a, b; * -> a; }"), "x.msc:1: \"*\" can only receive a message");
  EXPECT_THAT(error("msc { a, b; a -> b [arcskip=5000]; }"), testing::HasSubstr("from 0 to 1000"));
  EXPECT_THAT(error("msc { a, b; a -> b;"), testing::StartsWith("x.msc:1: "));
  std::string crowded = "msc { a, b; a -> b";
  for (std::size_t arc = 0; arc < kMaxRowArcs; ++arc) crowded += ", a -> b";
  EXPECT_THAT(error(crowded + "; }"), testing::HasSubstr("1,000 in one row"));
}

}  // namespace
}  // namespace misstep
