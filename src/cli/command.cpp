#include "cli/command.hpp"
#include "cli/load_model.hpp"

#include <algorithm>

namespace misstep::cli {
namespace {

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
