#include <gmock/gmock.h>

#include <filesystem>

#include "misstep/base/input_file.hpp"
#include "misstep/base/random.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/dot/edit.hpp"
#include "misstep/formats/dot/reader.hpp"
#include "misstep/model/edge_change.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;

// `statements` after a change to the edge of that number, or with `kNone` after adding an edge like the
// first.
std::string after_edit(const std::string& statements, Id edge, const std::function<void(EdgeChange&)>& edit) {
  const std::string head = "digraph {\n  __start -> a\n  ";
  const Model model = read_dot(head + statements + "\n}", "m.dot");
  EdgeChange change = as_written(model, edge == kNone ? 0 : edge);
  change.edge = edge;
  edit(change);
  const std::string text = edit_dot(head + statements + "\n}", model, mended(model, {&change, 1})).value();
  return text.substr(head.size(), text.size() - head.size() - 2);
}

TEST(EditDot, TouchesOnlyWhatChanges) {
  const auto output = [](EdgeChange& change) { change.output = "<z>"; };
  const auto target = [](EdgeChange& change) { change.to = "cc"; };
  EXPECT_EQ(after_edit(R"(a->b[color=red label="x/x"]; // why)", 0, output),
            R"(a->b[color=red label="x/<z>"]; // why)");
  EXPECT_EQ(after_edit("a -> b [label=<i<br />o>]", 0, output), "a -> b [label=<i<br />&#60;z&#62;>]");
  EXPECT_EQ(after_edit(R"(a -> b [input=i output=o])", 0, output), R"(a -> b [input=i output="<z>"])");
  EXPECT_EQ(after_edit(R"(a -> "b" [label="i/o"])", 0, target), R"(a -> "cc" [label="i/o"])");
  EXPECT_EQ(after_edit("a -> b   [label=\"i/o\"]\n  a -> bbb [label=\"j/o\"]", 0, target),
            "a -> cc  [label=\"i/o\"]\n  a -> bbb [label=\"j/o\"]");
  EXPECT_EQ(after_edit(R"(a -> b [label="i/o", pop=X, do="n++",])", 0,
                       [](EdgeChange& change) {
                         change.update = "n = 0";
                         change.push = std::exchange(change.pop, "");
                       }),
            R"(a -> b [label="i/o", do="n = 0", push="X"])");
}

TEST(EditDot, GivesAChangedEdgeItsOwnStatement) {
  const auto target = [](EdgeChange& change) { change.to = "a"; };
  EXPECT_EQ(after_edit(R"(a -> b [label="i | j / o"]; // both)", 1, target),
            "a -> b [label=\"i / o\"]; // both\n  a -> a [label=\"j / o\"];");
  EXPECT_EQ(after_edit(R"(a -> b [label="i / o\nj / p\nk / q"])", 1, target),
            "a -> b [label=\"i / o\\nk / q\"]\n  a -> a [label=\"j / p\"]");
  EXPECT_EQ(after_edit(R"(a -> b -> c [label="i/o"];)", 1, target),
            "a -> b [label=\"i/o\"];\n  b -> a [label=\"i/o\"];");
  EXPECT_EQ(
      after_edit(R"(edge [label="i/o"] a -> b; b -> a)", 0, [](EdgeChange& change) { change.output = "p"; }),
      R"(edge [label="i/o"] a -> b [label="i/p"]; b -> a)");
  EXPECT_EQ(after_edit("a -> b [label=\"i/o\"]\n  b -> a [label=\"i/o\"]", kNone,
                       [](EdgeChange& change) { change.input = "j"; }),
            "a -> b [label=\"i/o\"]\n  a -> b [label=\"j / o\"]\n  b -> a [label=\"i/o\"]");
}

TEST(EditDot, SpellsAnyName) {
  for (const std::string name : {"a / b", "x | y", "q\"\\", "two\nlines", " ", ""}) {
    const std::string text =
        after_edit(R"(a -> b [label="i / o"])", 0, [&](EdgeChange& change) { change.output = name; });
    EXPECT_EQ(as_written(read_dot("digraph {" + text + "}", "m.dot"), 0).output, name);
  }
}

TEST(RepairCommand, MendsAFileInPlaceAndKeepsAllElse) {
  const Files files;
  const std::string text =
      "\xEF\xBB\xBF" + replace_all(read_text("examples/vending/model.dot"), "\n", "\r\n");
  const std::string model = files.add("model.dot", text);
  const Outcome first =
      run_misstep({"repair", model, "examples/vending/runs.jsonl", "--json", "--top", "9", "-o", model});
  EXPECT_EQ(first.status, 1);
  EXPECT_EQ(first.field("/size") + first.field("/optimal") + first.field("/changes/0/line"), "1true10");
  EXPECT_EQ(first.field("/alternatives") + first.field("/all_listed"), "[]true");
  EXPECT_EQ(read_bytes(model), replace_all(text, "paid -> paid_twice", "paid -> paid      "));
  EXPECT_EQ(run_misstep({"repair", model, "examples/vending/runs.jsonl"}).status, 0);
}

TEST(RepairCommand, SaysWhyThereIsNoRepair) {
  const Files files;
  const std::string model = files.add("m.dot", R"(digraph { __start -> s; s -> s [label="a / x"] })");
  const std::string run = R"({"inputs": ["a", "a"], "outputs": ["x", "y"]})"
                          "\n";
  const Outcome torn = run_misstep({"repair", model, "-", "--json", "-o", files.path("no.dot")},
                                   run + "\n" + R"({"inputs": ["a", "a", "a"], "outputs": ["x", "x", "x"]})");
  EXPECT_EQ(torn.status, 1);
  EXPECT_EQ(torn.field("/size") + torn.field("/contradiction/lines") + torn.field("/contradiction/outputs"),
            R"(null[1,3]["y","x"])");
  EXPECT_FALSE(std::filesystem::exists(files.path("no.dot")));
  EXPECT_THAT(run_misstep({"repair", model, "-"}, run).out,
              HasSubstr("Too few states: no machine of 1 state gives"));

  const Outcome larger = run_misstep({"repair", model, "-", "--add-states", "1", "-o", "-"}, run);
  EXPECT_THAT(larger.err, HasSubstr("With 2 changes, and no fewer"));
  EXPECT_EQ(read_dot(larger.out, "out.dot").states.all(), (std::vector<std::string>{"s", "new1"}));
  EXPECT_THAT(run_misstep({"repair", model, "-", "--add-states", "1", "--max-changes", "1"}, run).out,
              HasSubstr("It would take 2 or more changes"));
}

TEST(RepairCommand, RefusesBadInput) {
  const Files files;
  const auto error = [](const std::string& model, const std::string& runs) {
    const Outcome outcome = run_misstep({"repair", model, "-"}, runs);
    EXPECT_EQ(outcome.status, 2);
    return outcome.err;
  };
  const std::string model = "examples/vending/model.dot";
  EXPECT_THAT(error(model, "\n"), HasSubstr("-:1: there is no run here"));
  EXPECT_THAT(error(model, "\n{\"inputs\": [\"coin\"]}"), HasSubstr("-:2: this run has no \"outputs\""));
  EXPECT_THAT(error(model, R"({"inputs": ["a"], "outputs": ["x"]})"),
              HasSubstr("-:1: the runs share no input with the model"));
  EXPECT_THAT(error("examples/savepoints/scripts.dot", R"({"inputs": ["begin"], "outputs": ["x"]})"),
              HasSubstr("has no outputs"));

  const std::string text = R"(digraph { __start -> s; s [label="s / x"]; s -> s [label=a] })";
  const std::string moore = files.add("moore.dot", text);
  EXPECT_EQ(run_misstep({"repair", moore, "-", "-o", moore}, R"({"inputs": ["a"], "outputs": ["y"]})").status,
            2);
  EXPECT_EQ(read_text(moore), text);
  EXPECT_THAT(run_misstep({"repair", moore, "-", "-o", moore + ".gz"}).err,
              HasSubstr("cannot write the packed file"));
}

TEST(RepairCommand, MendsTheLinesOfOtherFormats) {
  const Files files;
  const auto mend = [&](const std::string& name, const std::string& text, const std::string& run) {
    EXPECT_EQ(run_misstep({"repair", files.add(name, text), "-", "-o", files.path(name)}, run).status, 1);
    return read_text(files.path(name));
  };
  const std::string head = "stateDiagram-v2\n  %% mine\n  [*] --> s\n  s --> t: a / x\n";
  EXPECT_EQ(mend("m.mmd", head + "  t --> t: a / t\n",
                 R"({"inputs": ["a", "a", "a", "b", "a"], "outputs": ["x", "y", "x", "z", "y"]})"),
            head + "  t --> s: a / y\n  t --> t: b / z\n");
  EXPECT_EQ(mend("m.kiss2", ".i 1\n.o 1\n0 p p 0\n1 p p 1\n", R"({"inputs": ["1"], "outputs": ["0"]})"),
            ".i 1\n.o 1\n0 p p 0\n1 p p 0\n");
}

TEST(RepairCommand, RunsAChartAndMendsItsOwnArrows) {
  const Files files;
  const std::string queue =
      "stateDiagram-v2\n[*] --> s\ns --> s: put / ok, n++\ns --> s: get [n > 0] / item, n--\n";
  const std::string many = R"({"inputs": [)" + join(std::vector<std::string>(50, R"("put")"), ",") +
                           R"(], "outputs": [)" + join(std::vector<std::string>(50, R"("ok")"), ",") + "]}";
  EXPECT_EQ(run_misstep({"repair", files.add("q.mmd", queue), "-"}, many).status, 0);
  const std::string early = R"({"inputs": ["get", "put"], "outputs": ["-", "ok"]})";
  EXPECT_EQ(run_misstep({"repair", files.path("q.mmd"), "-"}, early).status, 1);
  EXPECT_EQ(run_misstep({"repair", files.add("i.mmd", queue + "%% undrawn: ignored\n"), "-"}, early).status,
            0);

  const std::string nested =
      "stateDiagram-v2\n[*] --> P\nstate P {\n[*] --> a\na --> b: go / x\n}\nP --> c: out / y\nc --> P: go / "
      "z\n";
  const std::string file = files.add("p.mmd", nested);
  const Outcome outcome =
      run_misstep({"repair", file, "-", "-o", file, "--json"},
                  R"({"inputs": ["out", "go", "go", "out"], "outputs": ["w", "z", "x", "w"]})");
  EXPECT_EQ(outcome.number("/size"), 1);
  EXPECT_EQ(read_text(file), replace_all(nested, "/ y", "/ w"));
}

TEST(RepairCommand, MendsAnUpdateFromRunsOrFromTheSystem) {
  const Files files;
  const std::string model = "examples/lock/model.dot";
  const std::string expected = replace_all(read_text(model), "readers--", "readers = 0");
  const Outcome recorded =
      run_misstep({"repair", model, "examples/lock/runs.jsonl", "--json", "-o", files.path("a.dot")});
  EXPECT_EQ(recorded.field("/changes/0/do"), R"("readers = 0")");
  EXPECT_EQ(read_text(files.path("a.dot")), expected);

  const Outcome tested =
      run_misstep({"test", model, "--json", "-o", files.path("b.dot"), "--", "examples/lock/lock.sh"});
  EXPECT_EQ(tested.status, 1);
  EXPECT_EQ(tested.field("/changes"), recorded.field("/changes"));
  EXPECT_EQ(tested.field("/optimal"), "true");
  EXPECT_EQ(read_text(files.path("b.dot")), expected);
  EXPECT_THAT(run_misstep({"diff", model, files.path("b.dot")}).out,
              HasSubstr("model.dot:10: state shared [readers=1"));
}

TEST(TestCommand, NamesAWrongGuard) {
  const Files files;
  const std::string text = R"(digraph { vars="n: 0..5"; __start -> s
    s -> s [label="up / ok" guard="n < 4" do="n++"]
    s -> s [label="up / full" guard="n >= 4"]
    s -> s [label="clear / ok" do="n = 0"] })";
  const std::string system = files.add("system.dot", replace_all(text, "4", "3"));
  const Outcome outcome =
      run_misstep({"test", files.add("m.dot", text), "--json", "--against", system, "--max-changes", "3"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.field("/changes/0/state") + outcome.field("/changes/0/line") + outcome.field("/optimal"),
            R"("s"2true)");
  EXPECT_EQ(outcome.field("/changes/0/guard"), R"("n < 3")");
}

TEST(Savepoints, SqliteShowsWhichStackActionIsWrong) {
  const Files files;
  const std::string right = read_text("examples/savepoints/values.dot");
  const std::string model =
      files.add("m.dot", replace_all(right, R"(ok", push="one")", R"(ok", push="zero")"));
  const std::vector<std::string> test = {"test", model, "--adapter", "examples/savepoints/adapter.toml",
                                         "-o",   model};
  EXPECT_THAT(run_misstep(test).out, HasSubstr("one --savepoint--> should push zero, but pushes one"));
  EXPECT_EQ(read_text(model), right);
  EXPECT_EQ(run_misstep(test).status, 0);
}

TEST(Savepoints, AScriptConformsJustIfSqliteRunsIt) {
  const std::vector<std::pair<std::string, std::string>> statements = {{"begin", "BEGIN"},
                                                                       {"commit", "COMMIT"},
                                                                       {"rollback", "ROLLBACK"},
                                                                       {"savepoint_a", "SAVEPOINT a"},
                                                                       {"savepoint_b", "SAVEPOINT b"},
                                                                       {"release_a", "RELEASE a"},
                                                                       {"release_b", "RELEASE b"},
                                                                       {"rollback_to_a", "ROLLBACK TO a"},
                                                                       {"rollback_to_b", "ROLLBACK TO b"}};
  constexpr int kScripts = 1000;
  Random random(1);
  std::string traces;
  std::string sql;
  for (int script = 0; script < kScripts; ++script) {
    for (std::size_t step = 0, length = 2 + random.below(5); step < length; ++step) {
      const auto& [event, statement] = statements[step < length / 2 ? 3 + random.below(2) : random.below(9)];
      traces += event + ' ';
      sql += statement + ";\n";
    }
    traces += '\n';
    sql += "BEGIN;\n.print @\n.open :memory:\n";  // BEGIN fails if a transaction is still open
  }
  const std::string replies =
      run_command({"sh", "-c", "stdbuf -oL sqlite3 -batch -init /dev/null 2>&1"}, sql).out;
  const std::vector<std::string_view> errors = split(replies, '@');
  const Outcome judged = run_misstep(
      {"explain", "examples/savepoints/scripts.dot", "-", "--format", "sequences", "--json"}, traces);
  std::string_view rest = judged.out;
  rest.remove_prefix(rest.find("\"cases\":["));
  int conforming = 0;
  for (int script = 0; script < kScripts; ++script) {
    rest.remove_prefix(rest.find("\"distance\":") + 11);
    EXPECT_EQ(rest[0] == '0', trim(errors.at(script)).empty()) << split(traces, '\n')[script];
    conforming += rest[0] == '0' ? 1 : 0;
  }
  EXPECT_GT(conforming, 50);
}

TEST(ExtendedModels, AreKnownToInfoDrawAndServe) {
  const Outcome info = run_misstep({"info", "examples/lock/model.dot", "--json"});
  EXPECT_EQ(info.field("/states") + ' ' + info.field("/plain_states") + ' ' + info.field("/deterministic"),
            "2 9 true");
  EXPECT_THAT(run_misstep({"info", "examples/savepoints/scripts.dot"}).out,
              HasSubstr("stack symbols: begin, first_a"));
  EXPECT_THAT(run_misstep({"draw", "examples/savepoints/values.dot"}).out, HasSubstr("{depth++; push"));
  EXPECT_EQ(run_misstep({"serve", "examples/savepoints/values.dot"},
                        "release\nsavepoint\nflip\nrollback_to\nflip\n")
                .out,
            "no_savepoint\nok\n1\nok\n1\n");
}

}  // namespace
}  // namespace misstep
