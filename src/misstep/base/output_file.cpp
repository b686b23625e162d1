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

#include "misstep/base/budget.hpp"
#include "misstep/base/error.hpp"

namespace misstep {
namespace {

std::string make_folder() {
  std::string path = std::filesystem::absolute(std::filesystem::temp_directory_path() / "misstep-XXXXXX");
  if (mkdtemp(path.data()) == nullptr) {
    throw UsageError(fmt::format("cannot make the folder {}: {}", path, system_message(errno)));
  }
  return path;
}

}  // namespace

OutputFile::OutputFile(const std::string& path) : name_(path) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (path.empty() || path == "-") {
    name_ = "standard output";
    file_ = Descriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3));
  } else if (exists && !S_ISREG(old.st_mode)) {
    file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  } else {
    static std::atomic<unsigned> drafts{0};
    const std::filesystem::path target =
        exists ? std::filesystem::canonical(path) : std::filesystem::absolute(path);
    target_ = target;
    draft_.emplace(target.parent_path() /
                   fmt::format(".misstep-{}-{}-{:.0f}", getpid(), drafts++, 1e6 * now()));
    file_ = Descriptor(open(draft_->path().c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file_ && exists) fchmod(file_.get(), old.st_mode & 0777);
  }
  if (!file_) fail();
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
  if (draft_ && (fsync(file_.get()) != 0 || std::rename(draft_->path().c_str(), target_.c_str()) != 0))
    fail();
}

void OutputFile::fail() const {
  throw UsageError(fmt::format("cannot write {}: {}", name_, system_message(errno)));
}

void write_file(const std::string& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

ScratchFolder::ScratchFolder() : PathGuard(make_folder()) {}

}  // namespace misstep
