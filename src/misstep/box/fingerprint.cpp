#include "misstep/box/fingerprint.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "misstep/base/text.hpp"
#include "misstep/box/adapter/adapter.hpp"

namespace misstep {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_written_by_runs(const fs::path& path) {
  static constexpr std::array kEndings{"log", "err", "pid", "lock", "tmp", "db", "sqlite", "sqlite3", "rdb"};
  const std::string name = lower(path.filename().string());
  return std::find(kEndings.begin(), kEndings.end(), name.substr(name.rfind('.') + 1)) != kEndings.end();
}

fs::path find_program(const std::string& word, const fs::path& folder) {
  const char* const search = std::getenv("PATH");
  if (word.find('/') != std::string::npos || search == nullptr) return folder / word;
  for (const std::string_view entry : split(search, ':')) {
    fs::path candidate = folder / entry / word;
    if (is_file(candidate) && access(candidate.c_str(), X_OK) == 0) return candidate;
  }
  return {};
}

/// 64-bit FNV-1a over a sequence of texts and files.
class Digest {
 public:
  void add(std::string_view text) {
    mix(text);
    mix(fmt::format(":{};", text.size()));
  }

  void add_file(const fs::path& path) {
    if (!is_file(path)) return;
    std::ifstream file(path, std::ios::binary);
    std::array<char, 1 << 16> buffer;
    while (file.read(buffer.data(), buffer.size()).gcount() > 0) {
      mix({buffer.data(), static_cast<std::size_t>(file.gcount())});
    }
    add("file");
  }

  /// Files are also looked for in `--option=FILE` and in the script of `sh -c`.
  void add_command(const std::vector<std::string>& words, const fs::path& folder) {
    if (!words.empty()) add_file(find_program(words[0], folder));
    for (const std::string& word : words) {
      add(word);
      const std::string spaced = replace_all(word, "=", " ");
      for (const std::string_view name :
           is_file(folder / word) ? std::vector<std::string_view>{word} : split_words(spaced)) {
        if (!is_written_by_runs(name)) add_file(folder / name);
      }
    }
  }

  [[nodiscard]] std::string text() const { return fmt::format("{:016x}", hash_); }

 private:
  void mix(std::string_view bytes) {
    for (const char byte : bytes) hash_ = (hash_ ^ static_cast<unsigned char>(byte)) * 0x100000001b3U;
  }

  std::uint64_t hash_ = 0xcbf29ce484222325U;
};

void add_adapter(Digest& digest, const std::string& path) {
  const adapter::Adapter read = adapter::read_adapter(path);
  digest.add_file(path);
  for (const auto& [name, value] : read.variables) digest.add(value);
  for (const std::vector<std::string>& words : read.commands())
    digest.add_command(words, fs::path(path).parent_path());
}

}  // namespace

std::string box_fingerprint(const BoxOptions& options) {
  Digest digest;
  digest.add_command(options.command, {});
  digest.add(options.tcp);
  digest.add(options.reset_word ? "word " + *options.reset_word : "");
  digest.add(std::to_string(options.banner_lines));
  digest.add_file(options.against);
  if (!options.adapter.empty()) add_adapter(digest, options.adapter);
  return digest.text();
}

}  // namespace misstep
