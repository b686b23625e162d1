#include "misstep/box/code_files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <utility>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

namespace fs = std::filesystem;

/// Bounds on the search, which also runs before each test to guard the program from being overwritten.
constexpr std::size_t kMostFiles = 5000;
constexpr std::size_t kMostModuleFolders = 4;
constexpr std::size_t kLongestScript = 1 << 18;

/// What interpreters load. The first `kModuleEndings` may be named without their ending.
constexpr std::array kCodeEndings{".py",   ".js",  ".mjs",   ".cjs", ".ts",   ".rb", ".pm",
                                  ".lua",  ".php", ".class", ".pl",  ".tcl",  ".sh", ".awk",
                                  ".bash", ".jar", ".wasm",  ".dll", ".beam", ".so"};
constexpr std::size_t kModuleEndings = 10;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool has_code_ending(const fs::path& path) {
  return std::ranges::count(kCodeEndings, path.extension().string()) > 0;
}

bool is_code(const fs::path& path) {
  return is_file(path) && (has_code_ending(path) || access(path.c_str(), X_OK) == 0);
}

std::string start_of(const fs::path& path, std::size_t most) {
  std::string text(most, '\0');
  std::ifstream file(path, std::ios::binary);
  text.resize(static_cast<std::size_t>(file.read(text.data(), std::ssize(text)).gcount()));
  return text;
}

/// The runs of characters that could be a path or the name of a module.
std::set<std::string_view> names_in(std::string_view text) {
  const auto fits = [](char c) { return is_word(c) || c == '.' || c == '/' || c == '-' || c == '+'; };
  std::set<std::string_view> names;
  for (const auto* at = text.begin(); (at = std::find_if(at, text.end(), fits)) != text.end();) {
    const auto* const end = std::find_if_not(at, text.end(), fits);
    names.emplace(std::exchange(at, end), end);
  }
  return names;
}

}  // namespace

void CodeFiles::add_command(const std::vector<std::string>& words, const Path& folder) {
  add_words(words, folder, true);
  read_scripts();
}

void CodeFiles::add_process(pid_t id, bool libraries) {
  const Path home = fmt::format("/proc/{}", id);
  std::error_code ignored;
  const Path folder = fs::read_symlink(home / "cwd", ignored);
  // The link still gives the program after a rebuild has replaced its file.
  const Path program = fs::read_symlink(home / "exe", ignored);
  add_file(is_file(program) ? program : home / "exe", folder);

  const std::string environment = start_of(home / "environ", kLongestScript);
  for (const std::string_view setting : split(environment, '\0')) {
    const std::string_view name = setting.substr(0, setting.find('='));
    if (name != "PYTHONPATH" && name != "CLASSPATH" && name != "PERL5LIB" && name != "RUBYLIB") continue;
    for (const std::string_view entry : split(setting.substr(name.size() + 1), ':'))
      module_folders_.insert(folder / entry);
  }
  const std::string line = start_of(home / "cmdline", kLongestScript);
  const std::vector<std::string_view> words = split(line, '\0');
  add_words({words.begin(), words.end()}, folder, false);

  if (libraries) {
    std::ifstream maps(home / "maps");
    for (std::string row; std::getline(maps, row);) {
      const std::size_t path = row.find('/');
      if (path != std::string::npos && split_words(row)[1][2] == 'x') add_file(row.substr(path), folder);
    }
    for (const fs::directory_entry& descriptor : fs::directory_iterator(home / "fd", ignored)) {
      if (const Path path = fs::read_symlink(descriptor, ignored); has_code_ending(path))
        add_file(path, folder);
    }
  }
  read_scripts();
}

void CodeFiles::add_words(const std::vector<std::string>& words, const Path& folder, bool data_too) {
  std::set<std::string_view> names(words.begin(), words.end());
  for (const std::string& word : words) names.merge(names_in(word));
  module_folders_.insert(folder);
  for (const std::string_view name : names) {
    if (is_folder(folder / name)) module_folders_.insert(folder / name);  // a class path
  }
  for (const std::string_view name : names) {
    if (data_too) add_file(folder / name, folder);
    add_program(name, folder);
    for (std::size_t kind = 0; kind < kModuleEndings; ++kind)
      add_module(name, folder, kCodeEndings[kind], folder);
  }
}

void CodeFiles::add_program(std::string_view word, const Path& folder) {
  if (is_code(folder / word)) add_file(folder / word, folder);
  const char* const search = std::getenv("PATH");
  if (word.find('/') != std::string_view::npos || search == nullptr) return;
  for (const std::string_view entry : split(search, ':')) {
    if (is_code(folder / entry / word)) return add_file(folder / entry / word, folder);
  }
}

/// Takes `word` for a module, as in `import pkg.logic` or `require("./logic")`, in a file in `base`.
void CodeFiles::add_module(std::string_view word, const Path& base, const std::string& ending,
                           const Path& folder) {
  const std::size_t start = word.find_first_not_of("./");
  if (modules_ == Modules::kSkip || start == std::string_view::npos || word.starts_with('/')) return;
  const bool is_path = word.find('/') != std::string_view::npos;
  const std::string name = is_path ? std::string(word) : replace_all(word.substr(start), ".", "/");
  const std::string first = name.substr(0, name.find('/'));
  const auto look_in = [&](const Path& place) {
    const auto& entries = entries_of(place);
    if (!first.starts_with('.') && !entries.contains(first) && !entries.contains(first + ending)) return;
    add_file(place / (name + ending), folder);
    for (const std::string& entry : entries_of(place / name)) {
      if (entry.ends_with(ending)) add_file(place / name / entry, folder);
    }
  };
  look_in(word.starts_with("..") && !is_path ? base.parent_path() : base);
  for (const Path& place : module_folders_) look_in(place);
}

const std::set<std::string, std::less<>>& CodeFiles::entries_of(const Path& folder) {
  const auto [found, is_new] = entries_.try_emplace(folder);
  std::error_code error;
  for (auto entry = is_new ? fs::directory_iterator(folder / ".", error) : fs::directory_iterator();
       !error && entry != fs::directory_iterator(); entry.increment(error)) {
    found->second.insert(entry->path().filename());
  }
  return found->second;
}

void CodeFiles::add_file(const Path& path, const Path& folder) {
  if (!is_file(path)) return;
  std::error_code gone;
  const Path real = fs::canonical(path, gone);
  if (paths_.insert(gone ? path : real).second && !gone) unread_.emplace_back(real, folder);
}

void CodeFiles::read_scripts() {
  for (std::size_t next = 0; next < unread_.size() && paths_.size() < kMostFiles; ++next) {
    const auto [path, folder] = unread_[next];
    const std::string head = start_of(path, 80);
    const std::string first_line = head.starts_with("#!") ? head.substr(0, head.find('\n')) : "";
    std::string ending = path.extension();
    if (first_line.find("python") != std::string::npos) ending = ".py";
    if (first_line.find("node") != std::string::npos) ending = ".js";
    const auto kind =
        static_cast<std::size_t>(std::ranges::find(kCodeEndings, ending) - kCodeEndings.begin());
    const bool is_shell = ending == ".sh" || ending == ".bash" || first_line.find("sh") != std::string::npos;
    if (!is_shell && (modules_ == Modules::kSkip || (first_line.empty() && kind >= kModuleEndings))) continue;
    // The scripts of the system's own packages name half of its programs. What they run shows in the process.
    if (path.string().starts_with("/usr/") && !path.string().starts_with("/usr/local/") &&
        !path.string().starts_with("/usr/src/")) {
      continue;
    }
    if (module_folders_.size() < kMostModuleFolders) module_folders_.insert(path.parent_path());
    const std::string text = start_of(path, kLongestScript);
    const Path home = path.parent_path();
    for (const std::string_view name : names_in(text)) {
      if (is_shell) add_program(name, folder);
      if (kind < kModuleEndings) add_module(name, home, ending, folder);
      // In "$(dirname "$0")/logic.py", the name starts with a slash.
      const std::string_view inside = name.substr(name.starts_with('/') ? 1 : 0);
      const bool may_be_file = name.find('/') != std::string_view::npos || entries_of(home).contains(name);
      if (may_be_file && is_code(home / inside)) add_file(home / inside, folder);
    }
  }
  unread_.clear();
}

}  // namespace misstep
