#include "misstep/box/fingerprint_v1.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

namespace fs = std::filesystem;

bool is_plain_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

fs::path first_word_file(const std::string& word, const fs::path& folder) {
  const char* const search = std::getenv("PATH");
  if (word.find('/') != std::string::npos || search == nullptr) return folder / word;
  for (const std::string_view entry : split(search, ':')) {
    fs::path candidate = folder / entry / word;
    if (is_plain_file(candidate) && access(candidate.c_str(), X_OK) == 0) return candidate;
  }
  return {};
}

/// 64-bit FNV-1a over a sequence of texts and files.
class FnvDigest {
 public:
  void add(std::string_view text) {
    mix(text);
    mix(fmt::format(":{};", text.size()));
  }

  void add_file(const fs::path& path) {
    if (!is_plain_file(path)) return;
    files.insert(fs::canonical(path));
    std::ifstream file(path, std::ios::binary);
    std::array<char, 1 << 16> buffer;
    while (file.read(buffer.data(), buffer.size()).gcount() > 0) {
      mix({buffer.data(), static_cast<std::size_t>(file.gcount())});
    }
    add("file");
  }

  /// Files are also looked for in `--option=FILE` and in the script of `sh -c`.
  void add_command(const std::vector<std::string>& words, const fs::path& folder) {
    if (!words.empty()) add_file(first_word_file(words[0], folder));
    for (const std::string& word : words) {
      add(word);
      const std::string spaced = replace_all(word, "=", " ");
      for (const std::string_view name :
           is_plain_file(folder / word) ? std::vector<std::string_view>{word} : split_words(spaced)) {
        if (!is_written_by_runs(name)) add_file(folder / name);
      }
    }
  }

  [[nodiscard]] std::string text() const { return fmt::format("{:016x}", hash_); }

  std::set<fs::path> files;

 private:
  void mix(std::string_view bytes) {
    for (const char byte : bytes) hash_ = (hash_ ^ static_cast<unsigned char>(byte)) * 0x100000001b3U;
  }

  std::uint64_t hash_ = 0xcbf29ce484222325U;
};

}  // namespace

bool is_written_by_runs(const fs::path& path) {
  static constexpr std::array kEndings{"log", "err", "pid", "lock", "tmp", "db", "sqlite", "sqlite3", "rdb"};
  const std::string name = lower(path.filename().string());
  return std::find(kEndings.begin(), kEndings.end(), name.substr(name.rfind('.') + 1)) != kEndings.end();
}

FirstFingerprint first_fingerprint(const BoxOptions& options, const adapter::Adapter* adapter) {
  FnvDigest digest;
  digest.add_command(options.command, {});
  digest.add(options.tcp);
  digest.add(options.reset_word ? "word " + *options.reset_word : "");
  digest.add(std::to_string(options.banner_lines));
  digest.add_file(options.against);
  if (!options.adapter.empty()) {
    digest.add_file(options.adapter);
    for (const auto& [name, value] : adapter->variables) digest.add(value);
    for (const std::vector<std::string>& words : adapter->commands())
      digest.add_command(words, adapter->folder);
  }
  return {digest.text(), digest.files};
}

}  // namespace misstep
