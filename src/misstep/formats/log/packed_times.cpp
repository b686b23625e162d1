#include "misstep/formats/log/packed_times.hpp"

namespace misstep {
namespace {

/// Moves the sign to the lowest bit, so that a small number of either sign is short; and back.
std::uint64_t sign_last(std::uint64_t number) { return (number << 1) ^ (0 - (number >> 63)); }
std::uint64_t sign_first(std::uint64_t number) { return (number >> 1) ^ (0 - (number & 1)); }

}  // namespace

// Seven bits a byte; the eighth says that more follow.
inline void PackedTimes::put(std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) bytes_.push_back(static_cast<Byte>(number | 0x80));
  bytes_.push_back(static_cast<Byte>(number));
}

[[gnu::flatten]] void PackedTimes::push_back(const Timestamp& time) {
  const bool shifts = time.days_if_month_first != last_.days_if_month_first ||
                      time.days_if_year_first != last_.days_if_year_first;
  put(sign_last(static_cast<std::uint64_t>(time.seconds) - static_cast<std::uint64_t>(last_.seconds)));
  put(2 * static_cast<std::uint64_t>(time.nanoseconds) + (shifts ? 1 : 0));
  if (shifts) {
    put(sign_last(static_cast<std::uint64_t>(time.days_if_month_first)));
    put(sign_last(static_cast<std::uint64_t>(time.days_if_year_first)));
  }
  last_ = time;
  ++size_;
}

std::vector<Timestamp> PackedTimes::unpacked() const {
  std::size_t at = 0;
  const auto get = [&] {
    std::uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
      const auto byte = static_cast<std::uint64_t>(bytes_[at++]);
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80) return number;
    }
  };
  std::vector<Timestamp> times;
  times.reserve(size_);
  for (Timestamp time; at < bytes_.size(); times.push_back(time)) {
    time.seconds = static_cast<std::int64_t>(static_cast<std::uint64_t>(time.seconds) + sign_first(get()));
    const std::uint64_t fraction = get();
    time.nanoseconds = static_cast<std::int32_t>(fraction / 2);
    if (fraction % 2 == 0) continue;
    time.days_if_month_first = static_cast<std::int32_t>(sign_first(get()));
    time.days_if_year_first = static_cast<std::int32_t>(sign_first(get()));
  }
  return times;
}

}  // namespace misstep
