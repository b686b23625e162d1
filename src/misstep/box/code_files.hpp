#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace misstep {

/// Collects the files that make up a build of a system. It errs towards too many.
class CodeFiles {
 public:
  /// Whether to follow the imports of scripts, which means reading all of a project's sources.
  enum class Modules { kSkip, kFollow };

  explicit CodeFiles(Modules modules) : modules_(modules) {}

  /// Adds what a command would run in `folder`, without running it: each word that names a file or a program
  /// on PATH, also inside `sh -c` or `--option=FILE`; and what the scripts among those name in turn.
  void add_command(const std::vector<std::string>& words, const std::filesystem::path& folder);

  /// Adds what the running process `id` has loaded: its program, the scripts on its command line, and with
  /// `libraries` whatever it has mapped as code or holds open as code.
  void add_process(pid_t id, bool libraries);

  [[nodiscard]] const std::set<std::filesystem::path>& paths() const { return paths_; }

 private:
  using Path = std::filesystem::path;

  void add_words(const std::vector<std::string>& words, const Path& folder, bool data_too);
  void add_program(std::string_view word, const Path& folder);
  void add_module(std::string_view word, const Path& base, const std::string& ending, const Path& folder);
  void add_file(const Path& path, const Path& folder);
  void read_scripts();

  const std::set<std::string, std::less<>>& entries_of(const Path& folder);

  Modules modules_;
  std::set<Path> paths_;
  std::map<Path, std::set<std::string, std::less<>>>
      entries_;  // most words name no file, and this says so quickly
  std::set<Path> module_folders_;
  std::vector<std::pair<Path, Path>> unread_;  // a file, and the folder that it runs in
};

}  // namespace misstep
