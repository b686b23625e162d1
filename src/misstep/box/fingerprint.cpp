#include "misstep/box/fingerprint.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/box/adapter/place.hpp"
#include "misstep/box/adapter_box.hpp"
#include "misstep/box/code_files.hpp"
#include "misstep/box/fingerprint_v1.hpp"

namespace misstep {
namespace {

namespace fs = std::filesystem;

/// 64-bit FNV-1a.
std::string short_hash(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325U;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3U;
  return fmt::format("{:016x}", hash);
}

/// It is quick on large programs, and a key cannot be worked out from it.
std::string sha256(std::istream&& bytes) {  // NOLINT(cppcoreguidelines-rvalue-reference-param-not-moved)
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestInit(context.get(), EVP_sha256());
  for (std::array<char, 1 << 16> buffer; bytes.read(buffer.data(), buffer.size()).gcount() > 0;)
    EVP_DigestUpdate(context.get(), buffer.data(), static_cast<std::size_t>(bytes.gcount()));
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal(context.get(), digest.data(), nullptr);
  return {digest.begin(), digest.end()};
}

bool names_fingerprint(const std::string& path, const std::string& fingerprint) {
  std::array<char, 512> start{};
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) return false;
  const auto size = static_cast<std::size_t>(std::ifstream(path).read(start.data(), start.size()).gcount());
  return std::string_view(start.data(), size).find('"' + fingerprint + '"') != std::string_view::npos;
}

std::vector<pid_t> all_processes() {
  std::vector<pid_t> ids;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc", ignored)) {
    if (const auto id = parse_integer(entry.path().filename().string()))
      ids.push_back(static_cast<pid_t>(*id));
  }
  return ids;
}

/// `roots` and their descendants, each with its state as in proc(5).
std::map<pid_t, char> family_of(const std::vector<pid_t>& roots) {
  std::multimap<pid_t, std::pair<pid_t, char>> children;
  for (const pid_t id : all_processes()) {
    std::string line;
    std::getline(std::ifstream(fmt::format("/proc/{}/stat", id)), line);
    std::istringstream fields(line.substr(line.rfind(')') + 1));
    char state = 0;
    pid_t parent = 0;
    if (fields >> state >> parent)
      children.insert({std::ranges::count(roots, id) > 0 ? -1 : parent, {id, state}});
  }
  std::map<pid_t, char> family;
  for (std::vector<pid_t> parents{-1}; !parents.empty();) {
    const auto [first, last] = children.equal_range(parents.back());
    parents.pop_back();
    for (auto child = first; child != last; ++child) {
      if (family.insert(child->second).second) parents.push_back(child->second.first);
    }
  }
  return family;
}

/// The same, once they have all slept for a while: a wrapper has then started what it wraps.
std::map<pid_t, char> settled_family(const std::vector<pid_t>& roots, double seconds, const Budget& budget) {
  constexpr useconds_t kPause = 20'000;
  constexpr int kQuietLooks = 4;
  const auto is_busy = [](const auto& member) {
    std::error_code ignored;
    return member.second == 'R' || member.second == 'D' ||
           fs::read_symlink(fmt::format("/proc/{}/exe", member.first), ignored).filename() == "sleep";
  };
  std::map<pid_t, char> family;
  const double deadline = now() + seconds;
  for (int quiet = 0; quiet < kQuietLooks && now() < deadline; usleep(kPause)) {
    budget.check();
    const std::map<pid_t, char> earlier = std::exchange(family, family_of(roots));
    quiet = family == earlier && std::ranges::none_of(family, is_busy) ? quiet + 1 : 0;
  }
  return family;
}

void add_running_servers(CodeFiles& files, const adapter::Adapter& adapter) {
  std::set<fs::path> sockets;
  for (std::size_t copy = 0; copy < adapter.addresses.size(); ++copy) {
    const Address address = place_of(adapter, copy, adapter.fixed_values()).address;
    if (!address.is_loopback()) continue;
    for (const std::string& inode :
         listeners(address.port, adapter.transport == adapter::Transport::kUdp ? SOCK_DGRAM : SOCK_STREAM))
      sockets.insert("socket:[" + inode + "]");
  }
  if (sockets.empty()) return;
  for (const pid_t id : all_processes()) {
    std::error_code error;  // the process may end meanwhile
    fs::directory_iterator descriptor(fmt::format("/proc/{}/fd", id), error);
    for (; !error && descriptor != fs::directory_iterator(); descriptor.increment(error)) {
      // Its libraries are left out, since a server loads more of them as it is used.
      if (id != getpid() && sockets.contains(fs::read_symlink(*descriptor, error)))
        files.add_process(id, false);
    }
  }
}

}  // namespace

std::string model_fingerprint(const BoxOptions& options, const std::string& file) {
  const std::string whole = first_fingerprint({.against = file}, nullptr).text;
  const std::string& name = options.against;
  const std::string rest = name.substr(std::min(file.size(), name.size())) + join(options.constants, ";");
  return rest.empty() ? whole : short_hash(whole + rest);
}

std::string build_fingerprint(const std::shared_ptr<const adapter::Adapter>& adapter,
                              const BoxOptions& options, const std::string& stored, const Budget& budget) {
  std::string all;
  const auto add = [&all](std::string_view text) { all += fmt::format("{}:{}", text.size(), text); };
  CodeFiles files(CodeFiles::Modules::kFollow);
  for (const std::vector<std::string>& words : adapter->commands()) {
    for (const std::string& word : words) add(word);
    files.add_command(words, adapter->folder);
  }
  add(options.tcp);
  add(options.reset_word ? "word " + *options.reset_word : "");
  add(fmt::format("{} {}", options.banner_lines, options.real_timers));
  add(adapter->text);
  for (const auto& [name, value] : adapter->variables) add(value);

  if (adapter->server.empty()) add_running_servers(files, *adapter);
  adapter::AdapterBox box(adapter, {}, false, 0, budget);
  if (!options.no_reset && !(adapter->command.empty() && adapter->server.empty())) {
    try {
      box.reset();
    } catch (const OutOfBudget&) {
      throw;
    } catch (const NoVerdict& failure) {  // the run itself will meet it again, and report it
      add(failure.what());
    }
    for (const auto& [id, state] : settled_family(box.processes(), adapter->limits.start_seconds, budget))
      files.add_process(id, true);
  }
  // Contents count, and not places: a launcher may build into a new temporary folder each time.
  std::error_code ignored;
  const std::string scratch = fs::canonical(box.scratch(), ignored);
  std::set<std::string> contents;
  // What the first fingerprint does not cover must not have changed since the stored file was written.
  const FirstFingerprint first = first_fingerprint(options, adapter.get());
  bool keeps_first = names_fingerprint(stored, first.text);
  for (const fs::path& path : files.paths()) {
    budget.check();
    if (is_written_by_runs(path) || (!scratch.empty() && path.string().starts_with(scratch))) continue;
    if (keeps_first && !first.files.contains(fs::canonical(path, ignored)))
      keeps_first = fs::last_write_time(path, ignored) <= fs::last_write_time(stored, ignored);
    contents.insert(sha256(std::ifstream(path, std::ios::binary)));
  }
  if (keeps_first) return first.text;
  for (const std::string& digest : contents) add(digest);
  return short_hash(sha256(std::istringstream(all)));
}

}  // namespace misstep
