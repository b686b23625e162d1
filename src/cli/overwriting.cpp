#include "cli/overwriting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

namespace misstep::cli {
namespace {

/// A word of the command line that may be a path.
struct Mention {
  std::string path;
  std::string names;  ///< of its entry; empty for a word after `--`
};

/// Also for a file that is still to be made. Devices and pipes can be shared.
bool is_one_file(const std::string& written, const std::string& other) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (written.empty() || written == "-" || other.empty() || fs::is_other(written, error)) return false;
  if (fs::exists(written, error)) return fs::equivalent(written, other == "-" ? "/dev/stdin" : other, error);
  const fs::path place = fs::weakly_canonical(fs::absolute(written), error);
  return !error && place == fs::weakly_canonical(fs::absolute(other), error);
}

bool writes_file(const Options::Entry& entry) {
  return entry.names == "-o,--output" || entry.names == "--report" || entry.names == "--junit";
}

/// Adds a command's word, and the files that it may name as a shell script or as `--option=FILE`.
void add_command_word(const std::string& word, const std::string& names, std::vector<Mention>& mentions) {
  const std::string spaced = replace_all(word, "=", " ");
  std::vector<std::string_view> parts = split_words(spaced);
  parts.emplace_back(word);
  for (const std::string_view part : parts) {
    if (std::error_code ignored; std::filesystem::exists(part, ignored))
      mentions.push_back({std::string(part), names});
  }
}

std::vector<Mention> mentioned_files(const Options& options, const Context& context) {
  std::vector<Mention> mentions;
  for (const Options::Entry& entry : options.entries()) {
    const bool is_path = entry.is_argument() || entry.value == "FILE" || entry.value == "MODEL" ||
                         entry.value == "PATH" || entry.value == "SCRIPT";
    for (const Context::Given& given : context.given) {
      if (given.names != entry.names) continue;
      if (is_path) mentions.push_back({given.value, entry.names});
      if (entry.value == "COMMAND") add_command_word(given.value, entry.names, mentions);
    }
  }
  for (const std::string& word : context.tail) add_command_word(word, "", mentions);
  return mentions;
}

void check_written(const Options::Entry& entry, const std::string& path,
                   const std::vector<Mention>& mentions) {
  for (const Mention& other : mentions) {
    if (other.names == entry.names || !is_one_file(path, other.path)) continue;
    if (!entry.may_replace.empty() && std::ranges::any_of(mentions, [&](const Mention& allowed) {
          return allowed.names == entry.may_replace && is_one_file(path, allowed.path);
        })) {
      return;
    }
    throw UsageError(fmt::format("{} {} would overwrite {}, which this command also uses; name another file",
                                 split(entry.names, ',')[0], printable(path), printable(other.path)));
  }
}

}  // namespace

void refuse_overwriting(const Options& options, const Context& context) {
  const std::vector<Mention> mentions = mentioned_files(options, context);
  for (const Options::Entry& entry : options.entries()) {
    for (const Mention& mention : mentions) {
      if (writes_file(entry) && mention.names == entry.names) check_written(entry, mention.path, mentions);
    }
  }
}

}  // namespace misstep::cli
