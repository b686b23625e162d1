// Runs the commands of the manual. In a `console` block, a line that starts with "$ " is a command, and the
// lines below it must appear in its output; "…" stands for anything. A page's commands share one folder.
// A block that starts "```console PROGRAM" is run only where that program is installed.

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "support/program.hpp"

namespace misstep {
namespace {

namespace fs = std::filesystem;

struct Example {
  std::string command;
  std::vector<std::string> shown;
};

std::vector<std::string> pages() {
  std::vector<std::string> all{"README.md", "CONTRIBUTING.md"};
  for (const auto& entry : fs::recursive_directory_iterator("docs")) {
    if (entry.path().extension() == ".md") all.push_back(entry.path());
  }
  std::sort(all.begin(), all.end());
  return all;
}

bool is_installed(std::string_view program) {
  return run_command({"sh", "-c", "command -v " + shell_quote(program)}).status == 0;
}

bool goes_on(std::string_view command) {
  return command.ends_with('\\') ||
         (command.find("<<'END'") != std::string_view::npos && !command.ends_with("\nEND"));
}

std::vector<Example> examples_of(const std::string& text) {
  std::vector<Example> examples;
  bool inside = false;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with("```")) {
      const std::vector<std::string_view> words = split_words(line);
      inside = words[0] == "```console" && std::all_of(words.begin() + 1, words.end(), is_installed);
    } else if (inside && line.starts_with("$ ")) {
      examples.push_back({std::string(line.substr(2))});
    } else if (inside && goes_on(examples.at(examples.size() - 1).command)) {
      examples.back().command += '\n' + std::string(line);
    } else if (inside) {
      examples.back().shown.emplace_back(line);
    }
  }
  return examples;
}

bool shows(std::string_view output, const std::string& line) {
  for (const std::string pieces = replace_all(line, "…", "\n");
       const std::string_view piece : split(pieces, '\n')) {
    const std::size_t at = output.find(trim(piece));
    if (at == std::string_view::npos) return false;
    output.remove_prefix(at + trim(piece).size());
  }
  return true;
}

// On a busy machine `test` prints a failure before it knows that none is shorter, and says so afterwards.
std::string as_if_quick(const std::string& output) {
  if (output.find("Shortest input that shows it: the one above.") == std::string::npos) return output;
  return replace_all(output, "A shrunk input that shows it:", "Shortest input that shows it:");
}

class Manual : public testing::TestWithParam<std::string> {};

TEST_P(Manual, CommandsDoWhatItShowsAndLinksLead) {
  const std::string text = read_text(GetParam());
  for (std::size_t at = 0; (at = text.find("](", at + 1)) != std::string::npos;) {
    const std::string link = text.substr(at + 2, text.find_first_of("#)", at) - at - 2);
    if (text[at - 1] == '&') continue;  // a lambda in C++
    EXPECT_TRUE(link.starts_with("http") || fs::exists(path_beside(GetParam(), link.empty() ? "." : link)))
        << link;
  }
  const Files files;
  fs::copy("examples", files.path("examples"), fs::copy_options::recursive);
  const std::string enter = "cd " + shell_quote(files.path("")) +
                            "; PATH=" + shell_quote(fs::path(misstep_program()).parent_path().string()) +
                            ":$PATH:/usr/sbin; exec 2>&1\n";
  for (const Example& example : examples_of(text)) {
    const Outcome run = run_command({"bash", "-c", enter + example.command});
    EXPECT_TRUE(run.status == 0 || run.status == 1)
        << example.command << "\nexit status " << run.status << '\n'
        << run.out;
    for (const std::string& line : example.shown) {
      EXPECT_TRUE(shows(as_if_quick(run.out), line))
          << example.command << "\ndoes not show: " << line << "\nbut:\n"
          << run.out;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Pages, Manual, testing::ValuesIn(pages()), [](const auto& page) {
  std::string name = page.param;
  std::replace_if(name.begin(), name.end(), [](char c) { return !is_word(c); }, '_');
  return name;
});

}  // namespace
}  // namespace misstep
