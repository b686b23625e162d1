// The manual page, made from the same declarations as the parser and the help.

#include <fmt/core.h>

#include "cli/command.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/base/text.hpp"

namespace misstep::cli {
namespace {

constexpr std::string_view kOpening = R"(.TH MISSTEP 1 "" "misstep )" MISSTEP_VERSION R"(" "User Commands"
.nh
.ad l
.SH NAME
misstep \- test a program against a state machine, and name the wrong transition
.SH SYNOPSIS
.B misstep
.I COMMAND
.RI [ OPTIONS ]
.SH DESCRIPTION
A model is a Graphviz DOT file with edges such as
.BR "a \-> b [label=\(dqcoin / beep\(dq]" .
A system under test is a program that follows
.B \-\-
and answers each line with a line, or is named by
.BR \-\-tcp ", " \-\-adapter " or " \-\-against .
A file named
.B \-
is standard input. The full manual is installed under
.IR share/doc/misstep .
.SH EXIT STATUS
.TP
.B 0
Done, and nothing wrong was found.
.TP
.B 1
A difference or violation was found.
.TP
.B 2
Bad usage or input.
.TP
.B 3
No verdict: a limit was reached, or the system under test was flaky or would not start.
.SH ENVIRONMENT
.TP
.B NO_COLOR
If set and not empty, output on a terminal has no colour.
)";

// Lines that roff shows letter for letter.
std::string roff(std::string_view text) {
  std::string safe(text);
  for (const auto& [from, to] : {std::pair{"\\", "\\e"},
                                 {"-", "\\-"},
                                 {"'", "\\(aq"},
                                 {"`", "\\(ga"},
                                 {"…", "..."},
                                 {"\n", "\n\\&"}}) {
    safe = replace_all(safe, from, to);
  }
  return "\\&" + safe + '\n';
}

std::string roff_entries(const Options& options) {
  std::string text;
  for (const Options::Entry& entry : options.entries()) {
    const std::string value = entry.choices.empty() ? entry.value : join(entry.choices, "|");
    text += ".TP\n\\fB" + roff(replace_all(entry.names, ",", ", ") + (value.empty() ? "" : ' ' + value)) +
            "\\fR" + roff(entry.help);
  }
  return text;
}

class Manual final : public Command {
 public:
  void declare(Options& options) override {
    options.add("-o,--output FILE", output_, "Where to write the page");
  }

  Status run(const Context& /*context*/) override {
    Options common;
    Context().declare(common);
    std::string page =
        fmt::format("{}.SH OPTIONS OF EVERY COMMAND\n{}.SH COMMANDS\n", kOpening, roff_entries(common));
    for (const About& about : commands()) {
      Options own;
      about.make()->declare_all(own);
      page += fmt::format(".SS misstep {}\n{}.PP\n.RS\n.nf\n{}.fi\n.RE\n{}", about.name,
                          roff(about.summary + '.'), roff(about.example), roff_entries(own));
    }
    write_output(output_, page);
    return Status::kClean;
  }

 private:
  std::string output_;
};

const Registered<Manual> kManual({.name = "manual",
                                  .summary = "Write the manual page, as roff",
                                  .example = "misstep manual | man -l -"});

}  // namespace
}  // namespace misstep::cli
