#include "misstep/box/output_tail.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "misstep/base/text.hpp"

namespace misstep::adapter {
namespace {

constexpr std::size_t kKeptBytes = 2048;
constexpr std::size_t kShownLines = 12;

}  // namespace

OutputTail::OutputTail(std::function<void(std::string_view)> watch) : watch_(std::move(watch)) {
  set_nonblocking(pipe_.read.get());
  reader_ = std::thread([this] {
    std::array<pollfd, 2> watched{{{pipe_.read.get(), POLLIN}, {stop_.read.get(), POLLIN}}};
    while (watched[1].revents == 0) {
      poll(watched.data(), watched.size(), -1);
      const std::lock_guard lock(mutex_);
      drain();
    }
  });
}

OutputTail::~OutputTail() {
  stop_.write.close();
  reader_.join();
}

// One read takes all that a pipe holds.
void OutputTail::drain() {
  std::array<char, 1 << 16> buffer;
  const ssize_t got = ::read(pipe_.read.get(), buffer.data(), buffer.size());
  if (got > 0) kept_.append(buffer.data(), static_cast<std::size_t>(got));
  if (got > 0 && watch_) watch_(kept_);
  if (kept_.size() > kKeptBytes) kept_.erase(0, kept_.size() - kKeptBytes);
}

void OutputTail::clear() {
  const std::lock_guard lock(mutex_);
  drain();
  kept_.clear();
}

std::string OutputTail::text(const std::string& heading, const Secrets& secrets) {
  const std::lock_guard lock(mutex_);
  drain();
  // Where the start was dropped, what is left of a secret may be too short to be known.
  const std::string safe = secrets.masked(kept_, kept_.size() < kKeptBytes ? 0 : Secrets::kPiece);
  if (trim(safe).empty()) return {};
  const std::string plain = replace_all(trim(safe), "\r\n", "\n");
  const std::vector<std::string_view> lines = split(plain, '\n');
  std::string text = heading;
  for (std::size_t i = lines.size() - std::min(lines.size(), kShownLines); i < lines.size(); ++i) {
    text += "\n  " + printable(lines[i]);
  }
  return text;
}

}  // namespace misstep::adapter
