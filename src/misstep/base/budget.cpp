#include "misstep/base/budget.hpp"

#include <algorithm>
#include <ctime>

#include "misstep/base/error.hpp"

namespace misstep {
namespace {

double read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

double roughly_now() { return read_clock(CLOCK_MONOTONIC_COARSE); }

}  // namespace

double now() { return read_clock(CLOCK_MONOTONIC); }

Budget::Budget(double seconds, std::size_t bytes) : deadline_(roughly_now() + seconds), bytes_(bytes) {}

Budget Budget::under(Supervisor& supervisor) const {
  Budget supervised = *this;
  supervised.supervisor_ = &supervisor;
  return supervised;
}

Budget Budget::at_most(double seconds) const {
  Budget shorter = *this;
  shorter.deadline_ = std::min(deadline_, roughly_now() + seconds);
  return shorter;
}

Budget Budget::shared_by(std::size_t parts) const {
  Budget share = *this;
  share.bytes_ /= parts;
  return share;
}

Budget Budget::untimed() const {
  Budget longer = *this;
  longer.deadline_ = kForever;
  return longer;
}

bool Budget::spent() const { return cancelled() || (limited() && roughly_now() >= deadline_); }

void Budget::check() const {
  if (spent()) throw OutOfBudget(reason());
}

std::string Budget::reason() const { return cancelled() ? "interrupted" : "the time limit was reached"; }

double Budget::seconds_left() const { return cancelled() ? 0 : std::max(0.0, deadline_ - roughly_now()); }

void Budget::progress(const std::function<std::string()>& line) const {
  if (supervisor_ != nullptr) supervisor_->progress(line);
}

void Budget::note(const std::string& text) const {
  if (supervisor_ != nullptr) supervisor_->note(text);
}

}  // namespace misstep
