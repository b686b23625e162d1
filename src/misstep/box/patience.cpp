#include "misstep/box/patience.hpp"

#include <fmt/core.h>

#include "misstep/base/text.hpp"

namespace misstep::adapter {

std::string too_long(std::size_t most) {
  return fmt::format("a reply is longer than {} bytes (`max_reply`)", grouped(most));
}

double Patience::first_reply(double start_seconds) const {
  const double usual = seconds(Wait::kReply, reply_seconds_);
  return slowest_first_ ? usual + start_up(start_seconds) : std::max(usual, start_seconds);
}

double Patience::first_look(Wait wait, const std::string& input, double asked, double waited) {
  constexpr double kShortestLook = 0.5;  // a busy machine can hold any reply up for this long
  const bool is_first_of_all = looked_at_.empty();
  if (!looked_at_.emplace(wait, input).second) return 0;
  // A `silence` that is too short for a slow system makes every reply empty, so the first look shows it.
  const double least = is_first_of_all && wait == Wait::kEmpty ? reply_seconds_ : kShortestLook;
  return std::max(0.0, std::max(kLookFactor * seconds(wait, asked), least) - waited);
}

double Patience::last_look(double waited, bool foreseen) {
  // A reply that was paired with a later input leaves one over, which follows within moments.
  constexpr double kMomentSeconds = 0.02;
  constexpr double kThoroughSeconds = 0.2;
  constexpr int kLongLooks = 4;
  if (foreseen) return std::min(waited, kMomentSeconds);
  return ++long_looks_ <= kLongLooks ? std::max(waited, kThoroughSeconds)
                                     : std::min(waited, kThoroughSeconds);
}

}  // namespace misstep::adapter
