#include "cli/options/overwriting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "misstep/base/error.hpp"
#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/box/code_files.hpp"
#include "misstep/formats/model_file.hpp"

namespace misstep::cli {
namespace {

/// A word of the command line that may be a path.
struct Mention {
  std::string path;
  std::string names;  ///< of its entry; empty for a word of a command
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
  return entry.names == "-o,--output" || entry.names == "--report" || entry.names == "--junit" ||
         entry.names == "--charts";
}

/// Adds the files that a command runs, and those that it may name as words or as `--option=FILE`.
void add_command_files(const std::vector<std::string>& words, std::vector<Mention>& mentions) {
  CodeFiles code(CodeFiles::Modules::kSkip);
  code.add_command(words, "");
  for (const auto& path : code.paths()) mentions.push_back({path, ""});
  const std::string spaced = replace_all(join(words, " "), "=", " ");
  for (const std::string_view part : split_words(spaced)) {
    if (std::error_code ignored; std::filesystem::exists(part, ignored))
      mentions.push_back({std::string(part), ""});
  }
}

std::vector<Mention> mentioned_files(const Options& options, const Context& context) {
  std::vector<Mention> mentions;
  for (const Options::Entry& entry : options.entries()) {
    const bool is_path = entry.is_argument() || entry.value == "FILE" || entry.value == "MODEL" ||
                         entry.value == "PATH" || entry.value == "FOLDER" || entry.value == "SCRIPT";
    for (const Context::Given& given : context.given) {
      if (given.names != entry.names) continue;
      if (is_path) mentions.push_back({model_path(given.value), entry.names});
      if (entry.value == "COMMAND") add_command_files({"sh", "-c", given.value}, mentions);
    }
  }
  if (!context.tail.empty()) add_command_files(context.tail, mentions);
  return mentions;
}

[[noreturn]] void refuse_writing(const Mention& written, const std::string& used) {
  throw UsageError(fmt::format("{} {} would overwrite {}, which this command also uses; name another",
                               split(written.names, ',')[0], printable(written.path), printable(used)));
}

/// The files to write, but for one that replaces the input that it may.
std::vector<Mention> guarded_outputs(const Options& options, const std::vector<Mention>& mentions) {
  std::vector<Mention> outputs;
  for (const Options::Entry& entry : options.entries()) {
    for (const Mention& mention : mentions) {
      const auto is_replaced = [&](const Mention& input) {
        return !entry.may_replace.empty() && input.names == entry.may_replace &&
               is_one_file(mention.path, input.path);
      };
      if (writes_file(entry) && mention.names == entry.names && std::ranges::none_of(mentions, is_replaced))
        outputs.push_back(mention);
    }
  }
  return outputs;
}

bool overwrites(const Mention& written, const std::string& used) {
  if (written.names != "--charts") return is_one_file(written.path, used);
  const std::string name = std::filesystem::path(used).filename();
  return name.starts_with("test-") && is_one_file(written.path + "/" + name, used);
}

}  // namespace

void refuse_overwriting(const Options& options, const Context& context) {
  const std::vector<Mention> mentions = mentioned_files(options, context);
  const std::vector<Mention> outputs = guarded_outputs(options, mentions);
  for (const Mention& written : outputs) {
    for (const Mention& other : mentions) {
      if (other.names != written.names && overwrites(written, other.path))
        refuse_writing(written, other.path);
    }
  }
  watch_reading([outputs](const std::string& path) {
    for (const Mention& written : outputs) {
      if (overwrites(written, path)) refuse_writing(written, path);
    }
  });
}

}  // namespace misstep::cli
