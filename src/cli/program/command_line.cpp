#include "cli/program/command_line.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/program/terminal.hpp"
#include "misstep/base/error.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/base/text.hpp"

namespace misstep::cli {
namespace {

std::string overview() {
  std::string text =
      "misstep tests a program against a state machine, and names the wrong transition.\n\n"
      "Usage: misstep COMMAND [OPTIONS]\n\nCommands:\n";
  for (const About& about : commands()) text += fmt::format("  {:<11}{}\n", about.name, about.summary);
  return text +
         "\nExample:\n  misstep test model.dot -- ./program\n\n"
         "`misstep COMMAND --help` lists a command's options.\n"
         "Exit status: 0 nothing wrong, 1 a difference found, 2 bad usage or input, 3 no verdict.\n";
}

// CLI11 splits a value "[a,b]" of an option that repeats, so such values travel behind this byte.
constexpr char kShield = '\x01';

void declare(CLI::App& app, const Options::Entry& entry, Context& context) {
  if (entry.is_flag()) {
    app.add_flag_callback(entry.names, [&] { context.set(entry, ""); }, entry.help);
    return;
  }
  const auto set_all = [&](const CLI::results_t& values) {
    for (const std::string& value : values)
      context.set(entry, value.starts_with(kShield) ? value.substr(1) : value);
    return true;
  };
  CLI::Option* const option = app.add_option(entry.names, set_all, entry.help);
  option->type_name(entry.choices.empty() ? entry.value : join(entry.choices, "|"))->required(entry.required);
  if (entry.repeats) option->take_all();
  if (entry.repeats && entry.is_argument()) option->expected(1, -1)->allow_extra_args();
}

}  // namespace

std::unique_ptr<Command> parse_command_line(std::span<char* const> arguments, Context& context) {
  const auto dashes = std::find(arguments.begin(), arguments.end(), std::string_view("--"));
  std::vector<std::string> words(arguments.begin(), dashes);
  if (dashes != arguments.end()) context.tail.assign(dashes + 1, arguments.end());
  if (words.empty()) throw UsageError("name a command\n\n" + overview());
  if (words[0] == "help" && words.size() > 1) words = {words[1], "--help"};
  if (const std::string& first = words[0];
      first == "--help" || first == "-h" || first == "help" || first == "--version") {
    print(first == "--version" ? "misstep " MISSTEP_VERSION "\n" : overview());
    return nullptr;
  }

  const About& about = command_named(words[0]);
  std::unique_ptr<Command> command = about.make();
  Options options;
  command->declare_all(options);
  context.declare(options);
  terminal().spell_as_flags(options);
  CLI::App app(about.summary + ".", "misstep " + about.name);
  app.footer("Example:\n  " + replace_all(about.example, "\n", "\n  "));
  for (const Options::Entry& entry : options.entries()) declare(app, entry, context);
  std::vector<std::string> reversed(words.rbegin(), words.rend() - 1);
  for (std::string& word : reversed) {
    if (word.starts_with('[')) word.insert(0, 1, kShield);
  }
  try {
    app.parse(reversed);
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return nullptr;
  } catch (const CLI::ExtrasError&) {
    const bool lacks_dashes =
        about.takes_tail && context.tail.empty() && !app.remaining()[0].starts_with('-');
    throw UsageError(fmt::format("not expected: {}; {}see `misstep {} --help`",
                                 printable(join(app.remaining(), " ")),
                                 lacks_dashes ? "a program to run goes after --; " : "", about.name));
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; see `misstep {} --help`", printable(error.what()), about.name));
  }
  context.start(about, options);
  return command;
}

}  // namespace misstep::cli
