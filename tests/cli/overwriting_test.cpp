#include <gmock/gmock.h>

#include <filesystem>
#include <map>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

class Overwriting : public testing::Test {
 protected:
  Overwriting() {
    for (const auto& [name, text] : texts_) files_.add(name, text);
    std::filesystem::create_symlink("log.csv", files_.path("link.csv"));
  }

  /// Runs `misstep ARGUMENTS` by the shell, in the folder of the files.
  Outcome run(const std::string& arguments) {
    return run_command({"sh", "-c", "cd \"$1\" && \"$0\" " + arguments, misstep_program(), files_.path("")});
  }

  void expect_untouched() {
    for (const auto& [name, text] : texts_) EXPECT_EQ(read_text(files_.path(name)), text);
  }

  const std::map<std::string, std::string> texts_{
      {"m.dot", "// mine\ndigraph { __start -> s; s -> s [label=\"a/x\"] }\n"},
      {"box.sh", "#!/bin/sh\nwhile read -r _; do echo y; done\n"},
      {"box.toml", "command = ['sh', 'box.sh']"},
      {"top.dot", "digraph { __start -> s; s [module=\"part.dot\"] }"},
      {"part.dot", "digraph { __start -> s; s -> t [label=a]; t [shape=doublecircle] }"},
      {"scene.dot", "digraph { __start -> s; s [msc=\"test-1.msc\"] }"},
      {"test-1.msc", "msc { a, b; a -> b; } # mine"},
      {"log.csv", "case,event\n1,a\n"},
      {"other.csv", "case,event\n2,a\n"},
      {"runs.jsonl", R"({"inputs": ["a"], "outputs": ["y"]})"}};
  Files files_;
};

TEST_F(Overwriting, NoCommandWritesOverWhatItUses) {
  for (const char* const arguments :
       {"suite m.dot -o m.dot", "cover m.dot -o ./m.dot", "draw m.dot -o m.dot", "convert m.dot -o m.dot",
        "identify m.dot -o m.dot", "diff m.dot m.dot -o m.dot", "explain --regex a log.csv -o link.csv",
        "explain --regex a - --format csv -o log.csv <log.csv", "explain --regex a --junit log.csv other.csv",
        "repair m.dot runs.jsonl -o runs.jsonl", "repair m.dot runs.jsonl --report m.dot",
        "repair m.dot runs.jsonl -o new.dot --report ./new.dot", "test m.dot -o box.sh -- sh -c 'sh box.sh'",
        "learn --against m.dot -o m.dot", "cover top.dot -o part.dot", "cover scene.dot --charts .",
        "test m.dot --adapter box.toml -o box.sh", "learn --against m.dot --cache new.dot -o new.dot",
        "reduce log.csv -o m.dot --differs-from 'cat m.dot' -- cat {}"}) {
    SCOPED_TRACE(arguments);
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, testing::HasSubstr("would overwrite"));
    expect_untouched();
  }
}

TEST_F(Overwriting, EarlierResultsAndModelsToUpdateAreReplaced) {
  for (int round = 0; round < 2; ++round)
    EXPECT_EQ(run("explain --regex a log.csv -o /dev/null --report page --junit cases").status, 0);
  EXPECT_EQ(run("test m.dot -o m.dot -- ./box.sh").status, 1);
  EXPECT_EQ(read_text(files_.path("m.dot")), replace_all(texts_.at("m.dot"), "a/x", "a/y"));
  EXPECT_EQ(run("learn --from m.dot -o m.dot -- ./box.sh").status, 0);
}

TEST_F(Overwriting, AnAdapterInAPipeIsLeftForTheBox) {
  const Outcome outcome = run_misstep(
      {"learn", "--inputs", "a", "--effort", "0.01", "--adapter", "/dev/stdin", "-o", files_.path("new.dot")},
      "command = ['cat']");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST_F(Overwriting, AGuessDoesNotReplaceTheModel) {
  // A system that starts in another state may only have been reset badly, so no change is proved.
  const std::string door = R"(digraph { __start -> shut
    shut -> open [label="pull/opens"]; open -> open [label="pull/stuck"] })";
  files_.add("door.dot", door);
  files_.add("real.dot", replace_all(door, "__start -> shut", "__start -> open"));
  const Outcome outcome = run("test door.dot -o door.dot --against real.dot");
  EXPECT_THAT(outcome.out, testing::HasSubstr("SUSPECT"));
  EXPECT_THAT(outcome.err, testing::HasSubstr("door.dot stays as it is"));
  EXPECT_EQ(read_text(files_.path("door.dot")), door);
}

TEST_F(Overwriting, NoFileGetsAFormatThatItsNameDenies) {
  for (const char* const arguments : {"convert m.dot -o m.svg", "learn --against m.dot -o m.mmd"})
    EXPECT_EQ(run(arguments).status, 2) << arguments;
}

}  // namespace
}  // namespace misstep
