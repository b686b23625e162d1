#include "misstep/base/budget.hpp"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <ctime>

#include "misstep/base/error.hpp"

namespace misstep {
namespace {

std::atomic<bool> interruption{false};
std::atomic<bool> progress_wanted{false};
std::atomic<bool> progress_shown{false};
std::atomic<double> next_progress{0};

double read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

double roughly_now() { return read_clock(CLOCK_MONOTONIC_COARSE); }

}  // namespace

double now() { return read_clock(CLOCK_MONOTONIC); }

Budget::Budget(double seconds, std::size_t bytes) : deadline_(roughly_now() + seconds), bytes_(bytes) {}

bool Budget::spent() const { return interrupted() || (limited() && roughly_now() >= deadline_); }

void Budget::check() const {
  if (spent()) throw OutOfBudget(reason());
}

std::string Budget::reason() { return interrupted() ? "interrupted" : "the time limit was reached"; }

double Budget::seconds_left() const { return interrupted() ? 0 : std::max(0.0, deadline_ - roughly_now()); }

Budget Budget::at_most(double seconds) const {
  Budget shorter = *this;
  shorter.deadline_ = std::min(deadline_, roughly_now() + seconds);
  return shorter;
}

void Budget::progress(const std::function<std::string()>& line) {
  if (!progress_wanted.load(std::memory_order_relaxed) || roughly_now() < next_progress) return;
  next_progress = roughly_now() + 0.2;
  progress_shown = true;
  // Wrapping is off while the line is written, so that a narrow terminal still shows one line.
  std::fprintf(stderr, "\r\033[K\033[?7l%s\033[?7h", line().c_str());
}

void set_interrupted(bool value) { interruption = value; }

bool interrupted() { return interruption.load(std::memory_order_relaxed); }

void show_progress(bool value) {
  progress_wanted = value;
  next_progress = roughly_now() + 0.5;
}

void clear_progress() {
  if (progress_shown.exchange(false)) std::fputs("\r\033[K", stderr);
}

void note(const std::string& text) {
  clear_progress();
  std::fprintf(stderr, "%s\n", text.c_str());
}

}  // namespace misstep
