#include "cli/command.hpp"
#include "cli/options/load_model.hpp"
#include "cli/options/overwriting.hpp"
#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace misstep::cli {
namespace {

constexpr std::uint32_t kMaxJobs = 1024;

std::vector<About>& registry() {
  static std::vector<About> all;
  return all;
}

}  // namespace

void Context::declare(Options& options) {
  options.add("--json", json, "Print one JSON object");
  options.add("--seed N", seed, "The seed of every random choice (default 1)");
  options.add("-j,--jobs N", jobs, "How many things to run at once");
  options.add("--time-limit SECONDS", time_limit, "Stop after this long, with the best answer so far");
}

std::vector<std::string> Context::words_without(const std::vector<std::string>& dropped) const {
  std::vector<std::string> words;
  for (const auto& [names, value, own] : given) {
    if (std::find(dropped.begin(), dropped.end(), names) == dropped.end())
      words.insert(words.end(), own.begin(), own.end());
  }
  return words;
}

void Context::set(const Options::Entry& entry, const std::string& value) {
  entry.set(value);
  const std::string name = entry.names.substr(entry.names.rfind(',') + 1);
  std::vector<std::string> words{name, value};
  if (entry.is_argument() || entry.is_flag()) {
    words = {entry.is_flag() ? name : value};
  } else if (value.starts_with('-')) {
    words = {name + '=' + value};
  }
  given.push_back({entry.names, value, std::move(words)});
}

void Context::start(const About& about, const Options& options) {
  if (!tail.empty() && !about.takes_tail)
    throw UsageError(fmt::format("{} takes no command after --", about.name));
  if (jobs && (*jobs == 0 || *jobs > kMaxJobs)) {
    throw UsageError(fmt::format("-j is {}; write a number from 1 to {}", *jobs, kMaxJobs));
  }
  refuse_overwriting(options, *this);
  budget = Budget(time_limit.value_or(Budget::kForever)).under(front());
}

const About& command_named(const std::string& name) {
  std::vector<std::string> names;
  for (const About& about : commands()) {
    if (about.name == name) return about;
    names.push_back(about.name);
  }
  throw UsageError(
      fmt::format("there is no command {}; the commands are {}", excerpt(name), join(names, ", ")));
}

void Command::declare_all(Options& options) {
  declare(options);
  const auto names_model = [](const Options::Entry& entry) {
    return entry.names == "MODEL" || entry.value == "MODEL";
  };
  if (std::ranges::any_of(options.entries(), names_model)) declare_constants(options);
}

const std::vector<About>& commands() { return registry(); }

void add_command(About about) {
  const auto later = std::find_if(registry().begin(), registry().end(),
                                  [&](const About& other) { return other.name > about.name; });
  registry().insert(later, std::move(about));
}

}  // namespace misstep::cli
