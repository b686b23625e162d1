// Shell completion, made from the same declarations as the parser and the help.

#include <fmt/core.h>

#include "cli/command.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/base/text.hpp"

namespace misstep::cli {
namespace {

// The spellings of each option of a command, with its declaration. Its `set` must not be called.
std::vector<std::pair<std::string, Options::Entry>> spellings_of(const About& about) {
  Options options;
  about.make()->declare_all(options);
  Context().declare(options);
  std::vector<std::pair<std::string, Options::Entry>> all{{"--help", {.help = "List the options"}}};
  for (const Options::Entry& entry : options.entries()) {
    if (entry.is_argument()) continue;
    for (const std::string_view name : split(entry.names, ',')) all.emplace_back(name, entry);
  }
  return all;
}

// Where it offers nothing, bash offers files.
std::string bash_completion() {
  std::string names;
  std::string values;
  std::string options;
  for (const About& about : commands()) {
    names += about.name + ' ';
    std::vector<std::string> own;
    for (const auto& [name, entry] : spellings_of(about)) {
      own.push_back(name);
      if (!entry.choices.empty())
        values += fmt::format("    {}:{}:*) offer='{}' ;;\n", about.name, name, join(entry.choices, " "));
    }
    options += fmt::format("    {}:*:-*) offer='{}' ;;\n", about.name, join(own, " "));
  }
  return fmt::format(R"sh(# shellcheck shell=bash
_misstep() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} offer=
  [[ " ${{COMP_WORDS[*]:0:COMP_CWORD}} " != *" -- "* ]] || return 0
  case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}}:$word in
{}{}  esac
  ((COMP_CWORD > 1)) || offer='{}--help --version'
  mapfile -t COMPREPLY < <(compgen -W "$offer" -- "$word")
}}
complete -o default -F _misstep misstep
)sh",
                     values, options, names);
}

std::string zsh_completion() {
  const auto plain = [](const std::string& text) {
    return replace_all(replace_all(replace_all(text, "\\", "\\\\"), "]", "\\]"), ":", "\\:");
  };
  std::string names;
  std::string cases;
  for (const About& about : commands()) {
    names += fmt::format("  {}\n", shell_quote(about.name + ':' + about.summary));
    cases += fmt::format("  {}) _arguments -S '*:file:_files'", about.name);
    for (const auto& [name, entry] : spellings_of(about)) {
      const std::string action = entry.choices.empty() ? "_files" : '(' + join(entry.choices, " ") + ')';
      cases += " \\\n    " +
               shell_quote(fmt::format("{}{}[{}]{}", entry.repeats ? "*" : "", name, plain(entry.help),
                                       entry.value.empty() ? "" : ':' + plain(entry.value) + ':' + action));
    }
    cases += " ;;\n";
  }
  return fmt::format(
      "#compdef misstep\nlocal -a verbs=(\n{})\n((CURRENT > 2)) || {{ _describe command verbs; return }}\n"
      "shift words\n((CURRENT--))\ncase $words[1] in\n{}esac\n",
      names, cases);
}

class Completion final : public Command {
 public:
  void declare(Options& options) override {
    options.choice("SHELL", shell_, {"bash", "zsh"}, "The shell to complete for").required = true;
    options.add("-o,--output FILE", output_, "Where to write the script");
  }

  Status run(const Context& /*context*/) override {
    write_output(output_, shell_ == "bash" ? bash_completion() : zsh_completion());
    return Status::kClean;
  }

 private:
  std::string shell_;
  std::string output_;
};

const Registered<Completion> kCompletion(
    {.name = "completion",
     .summary = "Write a script that completes commands and options in a shell",
     .example = "source <(misstep completion bash)"});

}  // namespace
}  // namespace misstep::cli
