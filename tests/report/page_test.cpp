// Opens the reports in a real browser, and uses them by script.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const std::string kVending = "examples/vending/model.dot";

// Runs `script` in the page, and returns what it passed to `say`. An error in any script is said too.
std::vector<std::string> said_in(const Files& files, const std::string& script) {
  constexpr std::string_view kPrelude = R"(<script>
    const said = [];
    const say = (...values) => said.push(...values);
    const $ = (selector) => document.querySelector(selector);
    const texts = (selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent).join("|");
    const type = (selector, text) => { $(selector).value = text; $(selector).dispatchEvent(new Event("input")); };
    onerror = (message) => say(message);
    onload = () => document.documentElement.replaceChildren(said.map(encodeURIComponent).join("\n"));
  </script>)";
  std::string page = read_bytes(files.path("page.html"));
  page.insert(page.find("</head>"), kPrelude);
  page.insert(page.rfind("</body>"), "<script>" + script + "</script>");
  std::vector<std::string> command{"chromium",
                                   "--headless",
                                   "--disable-gpu",
                                   "--disable-quic",
                                   "--no-first-run",
                                   "--disable-background-networking",
                                   "--disable-component-update",
                                   "--disable-sync",
                                   "--window-size=1300,800",
                                   "--user-data-dir=" + files.path("profile"),
                                   "--dump-dom",
                                   "file://" + files.add("driven.html", page)};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");
  const Outcome run = run_command(command);
  EXPECT_EQ(run.status, 0) << run.err;
  std::string_view text = run.out;
  text = text.substr(0, text.rfind('<'));
  std::vector<std::string> values;
  for (const std::string_view line : split(text.substr(text.rfind('>') + 1), '\n')) {
    std::string& value = values.emplace_back();
    for (std::size_t at = 0; at < line.size(); at += line[at] == '%' ? 3 : 1) {
      value += line[at] == '%'
                   ? static_cast<char>(std::stoi(std::string(line.substr(at + 1, 2)), nullptr, 16))
                   : line[at];
    }
  }
  return values;
}

int report(const Files& files, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin() + 1,
                   {"--report", files.path("page.html"), "--junit", files.path("junit.xml")});
  return run_misstep(arguments).status;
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
  ASSERT_EQ(report(files, {"test", kVending, "--", "examples/vending/vending.sh"}), 1);
  EXPECT_THAT(said_in(files, R"(
    say(texts("#summary"), texts("tr.wrong.now td:first-child"));
    $("#first").click();
    say(texts(".node.now text"));
    $("#next").click();
    document.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
    say(texts("#status"), texts(".node.now text"), texts(".edge.now title"));
    say(texts(".edge:has(path[stroke='#d1242f']) title"), performance.getEntriesByType("resource").length);)"),
              ElementsAre(HasSubstr("CAUSE"), "3", "idle",
                          "On coin the system answers beep, but is then in paid and not in paid_twice.",
                          "paid", "s1->s1", "s1->s2", "0"));
  EXPECT_THAT(junit_of(files), testing::StartsWith("1 1 0 0\n" + kVending + " failure: FAIL"));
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
  const std::string count = R"(say(document.querySelectorAll("img, b, #walk i, #summary *").length);)";
  EXPECT_THAT(
      said_in(files, count + R"(say(texts("#s0 text"), texts("td:first-child + td"), texts("td ins"));)"),
      ElementsAre("0", name, name, HasSubstr("<i>")));
  EXPECT_THAT(junit_of(files), HasSubstr(name));

  const std::string log = files.add("log.csv", fmt::format("case,event\n{0},a\n{0},{0}\n", name));
  ASSERT_EQ(report(files, {"explain", "--regex", "a", log, "--case", "case", "--event", "event"}), 1);
  EXPECT_THAT(said_in(files, count + R"(say(texts("h3 small"), texts("del"));)"),
              ElementsAre("0", name, name));
}

TEST(ReportPage, ShowsTheNeighbourhoodOfARepairInALargeModel) {
  const Files files;
  std::string dot = "digraph {\n__start -> q0\n";
  for (int state = 0; state < 3000; ++state) {
    dot += fmt::format("q{0} -> q{1} [label=\"up / {0}\"]\nq{0} -> q{2} [label=\"jump / ok\"]\n", state,
                       (state + 1) % 3000, (state + 1000) % 3000);
  }
  const std::string runs = files.add("runs.jsonl", R"({"inputs": ["up"], "outputs": ["0"]}
{"inputs": ["jump", "jump", "up", "up"], "outputs": ["ok", "ok", "2000", "oops"]})");
  ASSERT_EQ(report(files, {"repair", files.add("ring.dot", dot + "}"), runs}), 1);
  EXPECT_THAT(
      said_in(files,
              R"(say(texts("#status"), texts(".edge.now text"), texts(".graph > text"), data.runs.length);)"),
      ElementsAre("On up the system answers oops; the model says 2001.", "up / oops", "25 of 3,000 states",
                  "1"));
}

TEST(ReportPage, WalksThroughALearnedModel) {
  const Files files;
  ASSERT_EQ(report(files, {"learn", "--inputs", "coin,push", "--against", kVending}), 0);
  EXPECT_THAT(said_in(files, R"(
    for (const id of ["#input0", "#input1", "#back", "#input0"]) $(id).click();
    say(texts("#status"), texts("td:first-child + td"), document.querySelectorAll(".now").length);)"),
              ElementsAre(HasSubstr("After coin / beep,  coin / beep: in"), "one coin|coffee", "2"));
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
      said_in(files, R"(
    say(texts("#status"), document.querySelectorAll("*").length < 3000, $("#deviations td").textContent);
    type("#deviation-filter", "SEEK");
    $("#deviations tbody tr").click();
    say(texts("#status"), $("article del").textContent);
    $("#more-traces").click();
    say(document.querySelectorAll("article").length);
    $("#deviations tbody tr").click();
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
