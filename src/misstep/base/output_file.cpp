#include "misstep/base/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "misstep/base/budget.hpp"
#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

std::string make_folder() {
  std::string path = std::filesystem::absolute(std::filesystem::temp_directory_path() / "misstep-XXXXXX");
  if (mkdtemp(path.data()) == nullptr) {
    throw UsageError(fmt::format("cannot make the folder {}: {}", path, system_message(errno)));
  }
  return path;
}

/// The inherited descriptor through which `path` is being written already, or -1.
int inherited_writer(const std::string& path) {
  if (path.empty() || path == "-") return STDOUT_FILENO;
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return -1;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    const int number = std::stoi(entry.path().filename());
    const bool writes = fcntl(number, F_GETFD) == 0 && (fcntl(number, F_GETFL) & O_ACCMODE) == O_WRONLY;
    if (writes && std::filesystem::equivalent(entry.path(), path, ignored)) return number;
  }
  return -1;
}

/// Also through a link whose target is still to be made.
std::filesystem::path final_target(std::filesystem::path path) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  for (int links = 0; links < kMostLinks && std::filesystem::is_symlink(path, ignored); ++links)
    path = path.parent_path() / std::filesystem::read_symlink(path);
  return path;
}

}  // namespace

bool is_stream(const std::string& path) {
  std::error_code ignored;
  return inherited_writer(path) >= 0 || std::filesystem::is_other(path, ignored);
}

void require_writable(const std::string& path) {
  struct stat old{};
  if (stat(path.c_str(), &old) != 0 || is_stream(path)) return;
  if ((old.st_mode & 0222) == 0 || access(path.c_str(), W_OK) != 0)
    throw UsageError(fmt::format("cannot write {}: it is read-only", printable(path)));
}

OutputFile::OutputFile(const std::string& path)
    : name_(path.empty() || path == "-" ? "standard output" : path) {
  struct stat old{};
  if (const int writer = inherited_writer(path); writer >= 0) {
    file_ = Descriptor(fcntl(writer, F_DUPFD_CLOEXEC, 3));
  } else if (stat(path.c_str(), &old) == 0 && !S_ISREG(old.st_mode)) {
    file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  } else {
    require_writable(path);
    open_draft(path);
  }
  if (!file_) fail();
}

void OutputFile::open_draft(const std::string& path) {
  static std::atomic<unsigned> drafts{0};
  const std::filesystem::path target = final_target(std::filesystem::absolute(path));
  target_ = target;
  struct stat old{};
  const bool exists = stat(target_.c_str(), &old) == 0;
  draft_.emplace(target.parent_path() /
                 fmt::format(".misstep-{}-{}-{:.0f}", getpid(), drafts++, 1e6 * now()));
  file_ =
      Descriptor(open(draft_->path().c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666));
  if (!file_ || !exists) return;
  in_place_ = old.st_nlink > 1 || fchown(file_.get(), old.st_uid, old.st_gid) != 0;
  if (!in_place_) fchmod(file_.get(), old.st_mode & 0777);
}

void OutputFile::write(std::string_view text) {
  buffer_ += text;
  if (buffer_.size() >= 1 << 16) flush();
}

void OutputFile::flush() {
  if (!write_all(file_.get(), buffer_)) fail();
  buffer_.clear();
}

void OutputFile::commit() {
  flush();
  if (!draft_) return;
  if (fsync(file_.get()) != 0) fail();
  if (in_place_) {
    std::ifstream draft(draft_->path(), std::ios::binary);
    std::ofstream target(target_, std::ios::binary);
    if (draft.peek() != EOF) target << draft.rdbuf();
    if (!target.flush()) fail();
  } else if (std::rename(draft_->path().c_str(), target_.c_str()) != 0) {
    fail();
  }
}

void OutputFile::fail() const {
  throw UsageError(fmt::format("cannot write {}: {}", printable(name_), system_message(errno)));
}

void write_file(const std::string& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

ScratchFolder::ScratchFolder() : PathGuard(make_folder()) {}

}  // namespace misstep
