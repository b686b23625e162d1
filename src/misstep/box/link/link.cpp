#include "misstep/box/link/link.hpp"

#include <algorithm>
#include <cmath>

namespace misstep::adapter {

void Link::wait(int milliseconds) {
  pollfd one = watched();
  poll(&one, 1, milliseconds);
}

int milliseconds_towards(double deadline) {
  constexpr double kLongestSleep = 0.05;
  return static_cast<int>(std::ceil(1000 * std::clamp(deadline - now(), 0.0, kLongestSleep)));
}

Link::Got receive(Link& link, Inbox& inbox, double deadline, const Budget& budget) {
  for (;; link.wait(milliseconds_towards(deadline))) {
    budget.check();
    const Link::Got got = link.read(inbox);
    if (got != Link::Got::kNothing || now() >= deadline) return got;
  }
}

}  // namespace misstep::adapter
