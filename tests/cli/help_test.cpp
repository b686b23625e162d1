#include <gmock/gmock.h>

#include "misstep/base/text.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

using testing::HasSubstr;

// What bash would offer for the last of `words`.
std::vector<std::string> offered(const std::vector<std::string>& words) {
  std::vector<std::string> command{
      "bash", "-c",
      R"(source <("$0" completion bash); COMP_WORDS=(misstep "$@"); COMP_CWORD=$#; _misstep; echo "${COMPREPLY[@]}")",
      misstep_program()};
  command.insert(command.end(), words.begin(), words.end());
  const Outcome run = run_command(command);
  const std::vector<std::string_view> offers = split_words(run.out);
  return {offers.begin(), offers.end()};
}

std::vector<std::string> command_names() {
  std::vector<std::string> names = offered({""});
  std::erase_if(names, [](const std::string& name) { return name.starts_with('-'); });
  return names;
}

TEST(Help, EveryCommandHasAnExampleAndASectionOfTheManual) {
  const Files files;
  ASSERT_EQ(run_misstep({"manual", "-o", files.path("misstep.1")}).status, 0);
  const Outcome manual =
      run_command({"env", "MANWIDTH=160", "man", "--warnings", "-l", files.path("misstep.1")});
  EXPECT_EQ(manual.err, "");
  EXPECT_THAT(manual.out, HasSubstr("--extra-states K"));
  ASSERT_GT(command_names().size(), 10U);
  for (const std::string& name : command_names()) {
    const Outcome help = run_misstep({name, "--help"});
    EXPECT_EQ(help.status, 0) << name;
    EXPECT_THAT(help.out.substr(help.out.rfind("Example:\n")), HasSubstr("misstep " + name));
    EXPECT_THAT(manual.out, HasSubstr("   misstep " + name + "\n"));
  }
  EXPECT_THAT(run_misstep({"--version"}).out, testing::MatchesRegex("misstep [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST(Help, BashCompletesCommandsOptionsAndChoices) {
  EXPECT_THAT(offered({"tes"}), testing::ElementsAre("test"));
  EXPECT_THAT(offered({"test", "model.dot", "--ext"}), testing::ElementsAre("--extra-states"));
  EXPECT_THAT(offered({"suite", "--method", "h"}), testing::ElementsAre("hsi", "h"));
  EXPECT_THAT(offered({"test", "mod"}), testing::IsEmpty());
  EXPECT_THAT(offered({"test", "model.dot", "--", "./program", "--ext"}), testing::IsEmpty());
}

TEST(Help, ZshCompletesAtARealPrompt) {
  const Files files;
  ASSERT_EQ(run_misstep({"completion", "zsh", "-o", files.path("_misstep")}).status, 0);
  const Outcome run = run_command({"zsh", "-fc", R"(
    zmodload zsh/zpty
    zpty shell zsh -f
    zpty -w shell "fpath=(${(q)0} \$fpath); autoload compinit; compinit -u -D; misstep() { print -r \"<\$*>\"; exit }"
    zpty -w shell $'misstep sui\t--meth\tsp\t'
    zpty -r shell)",
                                   files.path("")});
  EXPECT_THAT(run.out, HasSubstr("<suite --method spy>"));
}

}  // namespace
}  // namespace misstep
