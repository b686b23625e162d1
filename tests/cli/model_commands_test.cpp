#include <gmock/gmock.h>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kModel = "examples/vending/model.dot";

constexpr std::string_view kUntidy = R"(digraph {
  __start -> a
  a -> b [label="x / 0"]
  a -> c [label="y / 0"]
  b -> a [label="x / 1"]
  c -> a [label="x / 1"]
  c -> a [label="x / 1"]
  lost -> a [label="x / 2"]
})";

constexpr std::string_view kCounter = R"(digraph { vars="n: 0..2 = 0"; __start -> a
  a -> a [label="up / ok", guard="n < 2", do="n = n + 1"]
  a -> a [label="up / full", guard="n == 2"]
  a -> a [label="up / never", guard="n > 2"] })";

TEST(Info, SaysWhatWouldSurpriseATester) {
  const Files files;
  const Outcome run = run_misstep({"info", files.add("m.dot", kUntidy)});
  EXPECT_THAT(run.out, HasSubstr("deterministic, not complete, not minimal, not strongly connected"));
  EXPECT_THAT(run.out, HasSubstr("m.dot:8: state lost cannot be reached"));
  EXPECT_THAT(run.out, HasSubstr("m.dot:4: state c is equivalent to b, on line 3"));
  EXPECT_THAT(run.out, HasSubstr("m.dot:3: state b has no transition for y"));
  EXPECT_THAT(run.out, HasSubstr("m.dot:7: state c has the same transition for x on line 6"));
}

TEST(Info, ShowsWhatWasUnderstoodOfAChart) {
  const Files files;
  const std::string page = files.add("page.md", R"(```mermaid
stateDiagram
[*] --> other
```
```mermaid
stateDiagram
%% undrawn: refused
[*] --> on
state on {
  [*] --> paused
  paused --> playing: play / start()
  --
  [*] --> loud
}
on --> off: pull plug
lost --> on: find
```)");
  const Outcome run = run_misstep({"info", page + ":8"});
  EXPECT_THAT(
      run.out,
      HasSubstr("states: on {paused, playing | loud}, off, lost\ninputs: play, \"pull plug\", find\n"));
  EXPECT_THAT(run.out, HasSubstr("events that a state does not draw: refused\n"));
  EXPECT_THAT(run.out, HasSubstr("page.md:16: warning: the arrow from lost to on can never be taken"));
  EXPECT_EQ(run_misstep({"info", page + ":8", "--json"}).field("/active"), R"(["loud","paused"])");
  EXPECT_THAT(run_misstep({"info", page}).err, HasSubstr(page + ":2, " + page + ":6"));
}

TEST(Info, FlagsTheSignsOfAMisread) {
  EXPECT_THAT(run_misstep({"info", "-"}, "digraph { a -> b -> a }").out,
              HasSubstr("warning: there are no inputs"));
  const Outcome run = run_misstep({"info", "-", "--json"}, "digraph { __start -> A\na -> b [label=x] }");
  EXPECT_EQ(run.field("/remarks/0/kind") + run.field("/remarks/1/kind"), R"("no_way""dead")");
  EXPECT_EQ(run.number("/remarks/1/line"), 2);
}

TEST(Convert, GivesSimpleNamesToTheStatesThatItMakesUp) {
  EXPECT_THAT(run_misstep({"convert", "-", "--flatten"}, kCounter).out,
              HasSubstr(R"("a.n_0" -> "a.n_1" [label="up / ok"])"));
  EXPECT_THAT(run_misstep({"convert", "-"},
                          "stateDiagram\n[*] --> ok?\nok? --> P: go\nstate P {\n[*] --> a\n--\n[*] --> b\n}")
                  .out,
              HasSubstr(R"("ok?" -> "a.b" [label="go"])"));
}

TEST(Info, LaysOutVariables) {
  const Outcome run = run_misstep({"info", "-", "--json"}, kCounter);
  EXPECT_EQ(run.number("/states"), 1);
  EXPECT_EQ(run.number("/plain_states"), 3);
  EXPECT_EQ(run.field("/deterministic"), "true");
  EXPECT_EQ(run.field("/remarks/0/kind"), "\"dead\"");
  EXPECT_EQ(run.number("/remarks/0/line"), 4);
}

TEST(Info, ReadsAFileHoweverItWasSaved) {
  const Files files;
  const std::string crlf = files.add("M.DOT", "\xEF\xBB\xBF" + replace_all(read_text(kModel), "\n", "\r\n"));
  const std::string wide = files.add("wide.dot", run_command({"iconv", "-t", "UTF-16", kModel}).out);
  const std::string packed = run_command({"gzip", "-c", kModel}).out;
  for (const std::string& path : {crlf, wide, files.add("m.dot.gz", packed)}) {
    EXPECT_EQ(run_misstep({"info", "--json", path}).out, run_misstep({"info", "--json", kModel}).out);
  }
  EXPECT_EQ(run_misstep({"info", files.add("cut.dot.gz", packed.substr(0, packed.size() / 2))}).status, 2);
  EXPECT_THAT(run_misstep({"info", files.add("latin.dot", "digraph {\n caf\xE9 }")}).err,
              HasSubstr("latin.dot:2:"));
}

TEST(Convert, MinimisesAndKeepsTheBehaviour) {
  const Files files;
  const std::string model = files.add("m.dot", kUntidy);
  EXPECT_EQ(run_misstep({"convert", model, "--minimize", "--json", "-o", files.path("small.dot")})
                .number("/states"),
            2);
  EXPECT_EQ(run_misstep({"diff", model, files.path("small.dot"), "--json"}).field("/same"), "true");
}

TEST(Convert, KeepsStatesThatDifferOnlyInAccepting) {
  const Outcome run = run_misstep({"convert", "-", "--minimize"},
                                  "digraph { a [shape=doublecircle]; a -> b [label=x]; b -> b [label=x] }");
  EXPECT_THAT(run.out, HasSubstr("a -> b"));
}

TEST(Separate, ShowsBothAnswers) {
  EXPECT_THAT(run_misstep({"separate", kModel, "idle", "paid"}).out,
              HasSubstr("from idle:  push / nothing\n  from paid:  push / tea"));
  EXPECT_EQ(run_misstep({"separate", "-", "b", "c", "--json"}, kUntidy).field("/sequence"), "null");
  EXPECT_THAT(run_misstep({"separate", kModel, "idle", "busy"}).err,
              HasSubstr("the states are idle, paid, paid_twice"));
}

TEST(Serve, AnswersALineWithALine) {
  const Files files;
  EXPECT_EQ(run_misstep({"serve", kModel, "--reset", "R"}, "coin\r\nR\npush\nkick\n").out,
            "beep\nok\nnothing\nSILENCE\n");
  EXPECT_EQ(run_misstep({"serve", files.add("m.dot", kCounter)}, "up\nup\nup\n").out, "ok\nok\nfull\n");
}

TEST(Draw, KeepsNamesAsText) {
  const Outcome run = run_misstep({"draw", "-"}, R"(digraph { "<script>" -> "&lt;\\N" [label="a / b"] })");
  EXPECT_THAT(run.out, HasSubstr(">&lt;script&gt;</text>"));
  EXPECT_THAT(run.out, HasSubstr(">&amp;lt;\\N</text>"));
  EXPECT_THAT(run.out, Not(HasSubstr("<script>")));
}

TEST(Draw, ColoursWhatASuiteTakes) {
  const Files files;
  const std::string tests = files.add("t.jsonl", R"({"inputs": ["up", "up"]})");
  ASSERT_EQ(
      run_misstep({"draw", files.add("m.dot", kCounter), "--suite", tests, "-o", files.path("d.dot")}).status,
      0);
  EXPECT_THAT(read_text(files.path("d.dot")), testing::ContainsRegex("ok[^\n]*color=darkgreen"));
  EXPECT_THAT(read_text(files.path("d.dot")), testing::ContainsRegex("full[^\n]*never[^\n]*color=red"));
}

TEST(CommandLine, EveryCommandHasHelpWithAnExample) {
  const std::string overview = run_misstep({"--help"}).out;
  const std::size_t list = overview.find("Commands:\n") + 10;
  const std::string commands = overview.substr(list, overview.find("\n\n", list) - list);
  EXPECT_GT(split(commands, '\n').size(), 10);
  for (const std::string_view line : split(commands, '\n')) {
    const std::string name(split_words(line)[0]);
    const std::string help = run_misstep({name, "--help"}).out;
    EXPECT_THAT(help.substr(help.find("Example:")), HasSubstr("misstep " + name));
  }
}

TEST(CommandLine, BadUsageSaysWhatWouldBeRight) {
  for (const auto& [words, message] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"tset"}, "there is no command \"tset\""},
           {{"info"}, "MODEL is required"},
           {{"info", "absent.dot"}, "absent.dot:1:"},
           {{"suite", kModel, "--extra-states=-1"}, "write a whole number"},
           {{"suite", kModel, "--method", "x"}, "write one of auto, w, wp"},
           {{"info", kModel, "--", "cat"}, "takes no command after --"}}) {
    const Outcome run = run_misstep(words);
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace misstep
