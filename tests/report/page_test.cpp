// Opens the reports in a real browser, and uses them by script.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "misstep/base/input_file.hpp"
#include "misstep/base/random.hpp"
#include "misstep/base/text.hpp"
#include "report/browser.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const std::string kVending = "examples/vending/model.dot";
const std::string kPhone = "width: 360px; height: 640px";
const std::string kFan = R"(stateDiagram-v2
[*] --> Off
Off --> On: power / hum
On --> Off: power / quiet
On --> On: reset / blink
state On {
  [*] --> Low
  Low --> High: up / click
  --
  [*] --> Dark
  Dark --> Lit: light / click
})";

int report(const Files& files, std::vector<std::string> arguments, const std::string& page = "page.html") {
  arguments.insert(arguments.begin() + 1, {"--report", files.path(page), "--junit", files.path("junit.xml")});
  return run_misstep(arguments).status;
}

// Like a learned protocol: long names, many idle loops, and an error state. With `fault`, the last state
// gives an answer that differs only in its middle.
std::string protocol(int states, bool fault = false) {
  const std::string closed = "client1_ConnectionClosed__client2_ConnectionClosed__client3_ConnectionClosed";
  Random random(states);
  std::string dot = "digraph { __start -> waiting_for_peer_0\n";
  for (int state = 0; state < states; ++state) {
    const auto edge = [&](int input, const std::string& output, const std::string& to) {
      dot += fmt::format("waiting_for_peer_{} -> {} [label=\"SendRecordOfKind{} / {}\"]\n", state, to, input,
                         output);
    };
    for (int input = 0; input < 4; ++input) {
      const int to = input < 2 ? (2 * state + 1 + input) % states : static_cast<int>(random.below(states));
      const bool wrong = fault && state == states - 1 && input == 3;
      edge(input, fmt::format("{0}__{1}{2}__{0}", closed, wrong ? "Nack" : "Ack", random.below(30)),
           fmt::format("waiting_for_peer_{}", to));
    }
    edge(4, "TIMEOUT", fmt::format("waiting_for_peer_{}", state));
    edge(5, "Alert", "error");
  }
  for (int input = 0; input < 6; ++input)
    dot += fmt::format("error -> error [label=\"SendRecordOfKind{} / Closed\"]\n", input);
  return dot + "}";
}

// The file, as an XML parser that is not ours reads it.
std::string junit_of(const Files& files) {
  const Outcome run = run_command({"python3", "-c", R"(
import sys, xml.etree.ElementTree as xml
suite = xml.parse(sys.argv[1]).find("testsuite")
print(*(suite.get(count) for count in ("tests", "failures", "errors", "skipped")))
for case in suite: print(case.get("name"), *(f"{part.tag}: {part.text}" for part in case)))",
                                   files.path("junit.xml")});
  return run.out + run.err;
}

TEST(ReportPage, StepsThroughAFailureToItsWrongTransition) {
  const Files files;
  ASSERT_EQ(
      report(files, {"test", kVending, "--diagnose", "0", "--", "examples/vending/vending.sh"}, "seen.html"),
      1);
  ASSERT_EQ(report(files, {"test", kVending, "--", "examples/vending/vending.sh"}), 1);
  EXPECT_THAT(
      said_in(files,
              {{"page.html"},
               {"page.html#step=1&view=run"},
               {"page.html", kPhone + "; color-scheme: dark"},
               {"seen.html"}},
              R"(
    sayOverlaps();
    say(texts("#summary"), texts("#steps .wrong.now td:first-child"), texts("svg text.taken"));
    click("#first");
    click("#next");
    press("ArrowRight");
    say(texts("#status"), texts(".node.now text"), texts(".edge.now.instead text"), page.document.activeElement.id);
    say(page.location.hash, page.performance.getEntriesByType("resource").length);
    use(1);
    say(texts(".rail .edge.now text"));
    use(2);
    say(page.scrollY, page.document.body.scrollWidth <= page.innerWidth, page.getComputedStyle($("body")).backgroundColor);
    use(3);
    say(texts("svg text.wrong"));)"),
      ElementsAre(HasSubstr("CAUSE"), "3", AllOf(HasSubstr("push / tea"), Not(HasSubstr("coffee"))),
                  "Step 2. On coin the answer is beep, but the system is then in paid and not in paid_twice.",
                  "paid", "coin / beep", "next", "#run=2&step=2&view=whole&state=paid", "0", "coin / beep",
                  "0", "true", "rgb(17, 21, 27)", "push / coffee"));
}

TEST(ReportPage, ShowsATestOfAChartNestedAndEachDifferenceOfALearnedSystem) {
  const Files files;
  const std::string chart = files.add("fan.mmd", kFan);
  const std::string built =
      files.add("built.mmd", replace_all(kFan, "Lit: light / click", "Lit: light / clack"));
  ASSERT_EQ(report(files, {"test", chart, "--against", built}, "chart.html"), 1);
  ASSERT_EQ(report(files, {"cover", chart}, "cover.html"), 0);
  const std::string other =
      replace_all(replace_all(protocol(12), "Alert", "Reset"), "4 / TIMEOUT", "4 / Busy");
  ASSERT_EQ(report(files, {"test", files.add("model.dot", protocol(12)), "--against",
                           files.add("other.dot", other)}),
            1);
  EXPECT_THAT(said_in(files, {{"chart.html"}, {"cover.html"}, {"page.html"}}, R"(
    say(all(".cluster").length, texts("text.wrong"), texts("text.instead"), texts("text.taken"), texts(".node.now"));
    use(1);
    say(all(".cluster").length);
    use(2);
    say(texts("#entries dd"));
    click(withText("#entries button", "Kind5"));
    say(texts("#status"), texts("#transitions .wrong.now td:first-child"));)"),
              ElementsAre("3", "light / click", "light / clack", "power / hum",
                          AllOf(HasSubstr("Low"), HasSubstr("Lit")), "3", "TIMEOUT|Busy|Alert|Reset",
                          "Step 1. On SendRecordOfKind5, the model says Alert; the system answers Reset.",
                          "SendRecordOfKind5"));
}

TEST(ReportPage, NamesStayText) {
  const Files files;
  const std::string name = "</script><!--<img src=x onerror=say(1)>&amp;]]>";
  const std::string model = files.add(
      "<b>.dot",
      fmt::format(R"(digraph {{ __start -> "{0}"; "{0}" -> "{0}" [input="{0}", output="{0}"] }})", name));
  ASSERT_EQ(report(files, {"test", model, "--", "sh", "-c",
                           R"(while read -r x; do printf '<i>\377\001</i>\n'; done)"}),
            1);
  EXPECT_THAT(junit_of(files), HasSubstr(name));
  const std::string log = files.add("log.csv", fmt::format("case,event\n{0},a\n{0},{0}\n", name));
  ASSERT_EQ(report(files, {"explain", "--regex", "a", log, "--case", "case", "--event", "event"}, "log.html"),
            1);
  EXPECT_THAT(said_in(files, {{"page.html#view=whole"}, {"log.html"}}, R"(
    say(all("img, b, i, #summary *").length, texts("#s0 text").replace("|", " "), texts("#step1"), texts("td ins"));
    use(1);
    say(all("img").length, texts(".names button"), texts("del"));)"),
              ElementsAre("0", name, name, HasSubstr("<i>"), "0", name, name));
}

TEST(ReportPage, LeadsFromADifferenceToItsPlaceInALargeModel) {
  const Files files;
  for (const int states : {60, 400}) {
    const std::string faulty = replace_all(protocol(states, true), "waiting_for_peer_", "s");
    ASSERT_EQ(report(files, {"diff", files.add("old.dot", protocol(states)), files.add("new.dot", faulty)},
                     fmt::format("{}.html", states)),
              1);
  }
  EXPECT_THAT(
      said_in(files, {{"400.html"}, {"400.html", kPhone}, {"60.html#view=whole"}}, R"(
    say(texts("#entries dt"), texts("#entries mark").replace(/\d/g, ""), texts(".rail .instead text"));
    for (const number of [0, 1, 2]) {
      use(number);
      click("#entries button");
      for (const picture of number === 2 ? ["whole"] : ["run", "state"]) {
        click(`#show-${picture}`);
        click("#first");
        for (const _ of all("#steps tbody tr")) {
          click("#next");
          sayOverlaps();
          if (!inView(all("svg .edge.now text, svg text.now").at(-1))) say(`${number}: ${page.location.hash} is out of view`);
        }
      }
    }
    use(0);
    say(texts("#state-name"), texts("#transitions .wrong td:first-child"));
    type("#state-filter", "PEER_12");
    press("Enter");
    say(texts(".node.chosen text"), all("#transitions tbody tr").length, texts(".rail .folded text"));
    click(withText(".node", "error"));
    say(texts("#state-name"));)"),
      ElementsAre("old.dot|new.dot", "Ack|Nack", AllOf(HasSubstr("Nack"), HasSubstr("…")),
                  "From waiting_for_peer_399, in old.dot", "SendRecordOfKind3", "waiting_for_peer_12", "6",
                  AllOf(HasSubstr("1 idle loop"), HasSubstr("error")), "From error, in old.dot"));
}

TEST(Drawing, HasNoOverlapsAndNestsCharts) {
  const Files files;
  std::vector<std::string> models{files.add("nested.mmd", kFan), files.add("20.dot", protocol(20)),
                                  files.add("57.dot", protocol(57))};
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    std::string dot = "digraph { __start -> 0\n";
    for (std::uint64_t edge = 0; edge < 20; ++edge) {
      dot += fmt::format("{} -> {} [label=\"in{} / {}\"]\n", edge % (2 + seed), random.below(2 + seed), edge,
                         std::string(1 + random.below(50), "aW"[random.below(2)]));
    }
    models.push_back(files.add(fmt::format("small{}.dot", seed), dot + "}"));
  }
  std::vector<Window> windows;
  for (const std::string& model : models) {
    ASSERT_EQ(run_misstep({"draw", model, "-o", model + ".svg"}).status, 0);
    windows.push_back({model + ".svg"});
  }
  EXPECT_THAT(said_in(files, windows, R"(
    const [outer, inner] = [withText(".cluster", "On"), withText(".node", "Lit")].map((each) => each.getBBox());
    say(all(".cluster").length, outer.x < inner.x && inner.x + inner.width < outer.x + outer.width);
    use(2);
    say(all("text").filter((text) => /TIMEOUT|Alert/.test(text.textContent)).length, all(".node").length);
    for (let number = 0; number < frames.length; ++number) sayOverlaps(use(number));)"),
              ElementsAre("3", "true", "0", "59"));
  EXPECT_THAT(run_misstep({"draw", models[1], "--unfold"}).out, HasSubstr("TIMEOUT"));
}

TEST(ReportPage, ShowsWhatRepairLearnCheckAndCoverFound) {
  const Files files;
  const std::string runs = files.add("runs.jsonl", R"({"inputs": ["coin"], "outputs": ["beep"]}
{"inputs": ["coin", "push"], "outputs": ["beep", "soup"]})");
  ASSERT_EQ(report(files, {"repair", kVending, runs}, "repair.html"), 1);
  ASSERT_EQ(report(files, {"learn", "--inputs", "coin,push", "--against", kVending}, "learn.html"), 0);
  ASSERT_EQ(
      report(files, {"check", "--ltl", "G !coffee & G (tea -> F push)", "--against", kVending}, "check.html"),
      1);
  const std::string gappy =
      files.add("gappy.dot", R"(digraph { __start -> a; a -> a [label="x/0"]; b -> a [label="y/1"] })");
  ASSERT_EQ(report(files, {"cover", gappy}, "cover.html"), 1);
  EXPECT_THAT(said_in(files, {{"repair.html"}, {"learn.html"}, {"check.html"}, {"cover.html"}}, R"(
    say(texts("#status"), texts("text.instead"), all("[data-run]").length);
    use(1);
    for (const id of ["#input-coin", "#input-push", "#back", "#input-coin"]) click(id);
    say(texts("#status"), texts("#transitions td:first-child + td"), page.document.activeElement.id);
    use(2);
    say(texts("#entries article:first-of-type"), texts(".rail .instead text"), all(".node, template").length);
    use(3);
    click("#entries button");
    say(texts("#state-name"), texts("text.wrong"), texts("text.taken"));)"),
              ElementsAre("Step 2. On push, the model says tea; the system answers soup.", "push / soup", "1",
                          HasSubstr("After coin / beep,  coin / beep: in"), "one coin|coffee", "input-coin",
                          AllOf(HasSubstr("coffee"), HasSubstr("The run breaks it")),
                          "the system:|push / coffee", "0", "From b", "y / 1", "x / 0"));
}

TEST(ReportPage, FindsEveryCaseAndEventOfALog) {
  const Files files;
  std::string log = "case,event\n";
  const auto add = [&](const std::string& name, const std::string& events) {
    for (const std::string_view event : split_words(events)) log += fmt::format("{},{}\n", name, event);
  };
  const std::string reads = replace_all(std::string(20, ' '), " ", " read");
  add("unclosed", "open read");
  add("folded", "open" + reads + " seek" + reads + " close");
  add("replaced", "seek close");
  for (const std::string name : {"Ca", "Da", "Ea", "Fa", "A"}) add(name, "open read read");
  const std::string path = files.add("log.csv", log);
  ASSERT_EQ(report(files, {"explain", "--regex", "open (read | seek)* close", path, "--top", "2"}), 1);
  EXPECT_THAT(said_in(files, {{"page.html"}, {"page.html#find=unclosed"}, {"page.html", kPhone}}, R"(
    const find = (text) => (type("#trace-filter", text), texts("#status"));
    say(find("seek"), find("close"), find("A"), texts(".names button"));
    click("#loose");
    say(texts("#status"));
    find("folded");
    click(".events button");
    say($(".events").textContent.includes("seek"), texts("h4"));
    find("");
    click(withText(".names button", "and 2 more"));
    say(texts("article:first-child .names button"));
    use(1);
    say(texts(".edit small"));
    use(2);
    click("#deviations td button");
    say(texts("#limits"), inView($("article h3")), page.location.hash);)"),
              ElementsAre(HasSubstr("in 2 cases"), HasSubstr("in 2 cases"), HasSubstr("in 1 case"), "A",
                          HasSubstr("in 8 cases"), "true", "1. Cost 0|2. Cost 1", "Ca|Da|Ea|Fa|A",
                          HasSubstr("after line 3"), HasSubstr("Only cases with"), "true", "#deviation=1"));
}

TEST(ReportPage, FiltersAHundredThousandCases) {
  const Files files;
  std::string log;
  for (int number = 0; number < 100'000; ++number) {
    log += "open";
    for (int bit = 0; bit < 17; ++bit) log += (number >> bit & 1) != 0 ? " read" : " write";
    log += number % 10 == 0 ? " seek close\n" : number % 2 == 0 ? " close\n" : "\n";
  }
  ASSERT_EQ(report(files, {"explain", "--regex", "open (read | write)* close", "--ops", "insert,delete",
                           "--format", "sequences", files.add("log.txt", log)}),
            1);
  EXPECT_THAT(
      said_in(files, {{"page.html"}}, R"(
    say(texts("#status"), all("*").length < 3000, $("#deviations td").textContent);
    type("#deviation-filter", "SEEK");
    click("#deviations tbody tr");
    say(texts("#status"), $("article del").textContent);
    click("#more-traces");
    say(all("article").length);
    click("#all-cases");
    type("#trace-filter", "99998");
    say(texts("#status"), texts("article ins"));)"),
      ElementsAre(HasSubstr("100,000 distinct traces"), "true", "close missing after write",
                  HasSubstr("6,554 distinct traces"), "seek", "80", HasSubstr("1 distinct trace,"), "close"));
  EXPECT_THAT(junit_of(files), testing::StartsWith("100000 60000 0 0\n"));
}

TEST(Junit, NeitherAShardNorNoVerdictReadsAsAPass) {
  const Files files;
  ASSERT_EQ(report(files, {"test", kVending, "--against", kVending}), 0);
  EXPECT_THAT(junit_of(files), testing::StartsWith("1 0 0 0\n"));
  ASSERT_EQ(report(files, {"test", kVending, "--shard", "1/2", "--against", kVending}), 0);
  EXPECT_THAT(junit_of(files), testing::StartsWith("1 0 0 1\n"));
  ASSERT_EQ(
      report(files, {"test", kVending, "--extra-states", "25", "--time-limit", "0.2", "--against", kVending}),
      3);
  EXPECT_THAT(junit_of(files), testing::StartsWith("1 0 1 0\n"));
}

TEST(Colour, IsOnlyOnATerminalAndNeverInAFile) {
  const Files files;
  const auto on_terminal = [&](const std::string& setting) {
    return run_command({"env", "-u", "NO_COLOR", "TERM=xterm", setting, "python3", "-c",
                        "import pty, sys; pty.spawn(sys.argv[1:])", misstep_program(), "test", kVending,
                        "--against", kVending, "--report", files.path("page.html")})
        .out;
  };
  EXPECT_THAT(on_terminal("NO_COLOR=1"), testing::AllOf(HasSubstr("PASS"), Not(HasSubstr("\033[1;32m"))));
  EXPECT_THAT(on_terminal("NO_COLOR="), HasSubstr("\033[1;32mPASS"));
  EXPECT_THAT(read_bytes(files.path("page.html")), HasSubstr(R"(class="pass">PASS)"));
  EXPECT_THAT(run_misstep({"test", kVending, "--against", kVending}).out, testing::StartsWith("PASS"));
}

}  // namespace
}  // namespace misstep
