#include "misstep/reduce/interest/candidate_command.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <set>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPlaceholder = "{}";

/// The candidate is never packed, so its name does not say so.
std::string candidate_name(const std::string& input) {
  const fs::path name = fs::path(input == "-" ? "input" : input).filename();
  const std::string extension = lower(name.extension().string());
  const bool packed = extension == ".gz" || extension == ".xz" || extension == ".bz2" || extension == ".zst";
  return packed ? name.stem() : name;
}

/// A word without a slash may name a file by chance, so it stays as it is.
std::string anchored(const std::string& word, const std::string& input) {
  std::error_code ignored;
  if (fs::equivalent(word, input, ignored)) return std::string(kPlaceholder);
  return word.find('/') != std::string::npos && fs::exists(word, ignored) ? fs::absolute(word).string()
                                                                          : word;
}

/// The entries of the current folder that `words` mention, also inside an option or a shell command.
std::set<std::string> mentioned_entries(const std::vector<std::string>& words) {
  std::set<std::string> entries;
  const auto add = [&entries](std::string_view mention) {
    const fs::path path = fs::path(mention).lexically_normal();
    std::error_code ignored;
    if (path.is_relative() && fs::exists(path, ignored)) entries.insert(*path.begin());
  };
  for (std::string word : words) {
    add(word);
    std::replace_if(
        word.begin(), word.end(),
        [](char c) { return std::string_view("\"'=<>|;&()").find(c) != std::string_view::npos; }, ' ');
    for (const std::string_view mention : split_words(word)) add(mention);
  }
  entries.erase(".");
  entries.erase("..");
  return entries;
}

bool lacks_interpreter(const std::string& script) {
  std::string start(4, '\0');
  std::ifstream(script).read(start.data(), std::ssize(start));
  return start[0] != '\0' && !start.starts_with("#!") && start != "\177ELF";
}

void write_candidate(const std::string& path, std::string_view content, std::optional<mode_t> mode) {
  {
    const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!file || !write_all(file.get(), content) || (mode && fchmod(file.get(), *mode) != 0))
      throw NoVerdict(fmt::format("cannot write {}: {}", path, system_message(errno)));
    if ((mode.value_or(0) & 0111) == 0) return;
    flock(file.get(), LOCK_EX);
  }
  // A child that another job is starting holds the file open for writing until its exec, and meanwhile the
  // file cannot be run. The lock lasts just as long.
  const Descriptor again(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  flock(again.get(), LOCK_SH);
}

}  // namespace

std::optional<mode_t> mode_of(const std::string& path) {
  struct stat status{};
  if (path == "-" || stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return (status.st_mode & 0777) | S_IRUSR;
}

CandidateCommand::CandidateCommand(std::vector<std::string> words, const std::string& input, bool for_shell)
    : words_(std::move(words)),
      file_name_(candidate_name(input)),
      mode_(mode_of(input)),
      for_shell_(for_shell) {
  for (const std::string& entry : mentioned_entries(words_)) {
    if (entry != file_name_) linked_.push_back(fs::absolute(entry));
  }
}

CandidateCommand CandidateCommand::of_words(std::vector<std::string> words, const std::string& input) {
  for (std::string& word : words) word = anchored(word, input);
  return {std::move(words), input, false};
}

CandidateCommand CandidateCommand::of_line(const std::string& line, const std::string& input) {
  std::vector<std::string> words;
  for (const std::string_view word : split(line, ' ')) {
    const std::string moved = anchored(std::string(word), input);
    words.push_back(moved == word || moved == kPlaceholder ? moved : shell_quote(moved));
  }
  return {{"/bin/sh", "-c", join(words, " ")}, input, true};
}

CandidateCommand CandidateCommand::of_script(const std::string& script, const std::string& input) {
  std::error_code ignored;
  std::vector<std::string> words{fs::exists(script, ignored) ? fs::absolute(script).string() : script,
                                 std::string(kPlaceholder)};
  if (lacks_interpreter(script)) words.insert(words.begin(), "/bin/sh");
  return {std::move(words), input, false};
}

Finished CandidateCommand::run(const std::string& folder, std::string_view content, const RunLimits& limits,
                               const Budget& budget) const {
  fs::create_directory(folder);
  const std::string path = fs::path(folder) / file_name_;
  write_candidate(path, content, mode_);
  for (const std::string& target : linked_) fs::create_symlink(target, folder / fs::path(target).filename());
  Program program{words_, folder, {"TMPDIR=" + folder, "PWD=" + folder}};
  for (std::string& word : program.words)
    word = replace_all(word, kPlaceholder, for_shell_ ? shell_quote(path) : path);
  Finished finished = run_program(program, program.words == words_ ? content : "", limits, budget);
  for (std::string* text : {&finished.out, &finished.err}) *text = replace_all(*text, folder + "/", "");
  return finished;
}

}  // namespace misstep
