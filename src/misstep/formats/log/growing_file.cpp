#include "misstep/formats/log/growing_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"

namespace misstep {
namespace {

constexpr int kPauseMilliseconds = 100;

}  // namespace

GrowingFile::GrowingFile(std::string path, std::function<void()> idle, const Budget& budget)
    : path_(std::move(path)), idle_(std::move(idle)), budget_(budget) {
  if (!lower(path_).ends_with(extension_of(path_)))
    throw InputError({path_}, "a packed file cannot be followed; unpack it into a pipe");
  open();
}

void GrowingFile::open() {
  file_ = Descriptor(path_ == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : ::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file_ || fstat(file_.get(), &status) != 0)
    throw InputError({path_}, "cannot read the file: " + system_message(errno));
  is_file_ = path_ != "-" && path_ != "/dev/stdin" && S_ISREG(status.st_mode);
}

/// Empty if nothing has come.
std::string_view GrowingFile::read_some() {
  pollfd watched{file_.get(), POLLIN};
  if (poll(&watched, 1, kPauseMilliseconds) <= 0) return {};
  const ssize_t size = read(file_.get(), buffer_.data(), buffer_.size());
  if (size < 0 && errno != EAGAIN && errno != EINTR)
    throw InputError({path_}, "cannot read the file: " + system_message(errno));
  closed_ = size == 0 && !is_file_;
  return {buffer_.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

// A writer may go on in the old file for a while, so a new one counts only once something is in it.
bool GrowingFile::was_rotated() const {
  struct stat named{};
  struct stat held{};
  if (!is_file_ || stat(path_.c_str(), &named) != 0 || fstat(file_.get(), &held) != 0) return false;
  const off_t offset = lseek(file_.get(), 0, SEEK_CUR);
  if (named.st_ino == held.st_ino && named.st_dev == held.st_dev) return held.st_size < offset;
  return named.st_size > 0 && held.st_size <= offset;
}

std::string_view GrowingFile::next() {
  while (!closed_) {
    if (const std::string_view bytes = read_some(); !bytes.empty()) {
      budget_.check();
      lines_ += static_cast<std::size_t>(std::ranges::count(bytes, '\n'));
      within_line_ = bytes.back() != '\n';
      return bytes;
    }
    if (was_rotated()) {
      if (std::exchange(within_line_, false)) {
        ++lines_;
        return "\n";
      }
      old_lines_ = lines_;
      open();
    } else if (!closed_) {
      idle_();
      stopped_waiting_ = budget_.spent();
      if (stopped_waiting_) budget_.check();
      if (is_file_) poll(nullptr, 0, kPauseMilliseconds);
    }
  }
  return {};
}

}  // namespace misstep
