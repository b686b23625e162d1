#pragma once

#include <cstdint>
#include <vector>

#include "misstep/formats/log/times/timestamp.hpp"

namespace misstep {

/// A list of times, each as its difference from the last, in two to seven bytes as a rule. Most logs are in
/// order already, and then nobody looks at their times again.
class PackedTimes {
 public:
  void push_back(const Timestamp& time);
  [[nodiscard]] std::vector<Timestamp> unpacked() const;

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const Timestamp& back() const { return last_; }

 private:
  /// Not a character type, through which a write might change any other value.
  enum class Byte : std::uint8_t {};

  void put(std::uint64_t number);

  std::vector<Byte> bytes_;
  Timestamp last_;
  std::size_t size_ = 0;
};

}  // namespace misstep
