#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace misstep {

/// The line of each event of a log. That takes one byte an event for as long as the lines rise slowly, and
/// four otherwise.
class EventLines {
 public:
  void reserve(std::size_t count);

  void push_back(std::uint32_t line) {
    if (offsets_.size() % kRun == 0 || line - base_ > UINT8_MAX) return push_unusual(line);
    offsets_.push_back(static_cast<Offset>(line - base_));
  }

  [[nodiscard]] std::uint32_t operator[](std::size_t event) const {
    if (event >= offsets_.size()) return rest_[event - offsets_.size()];
    return bases_[event / kRun] + static_cast<std::uint32_t>(offsets_[event]);
  }

 private:
  static constexpr std::size_t kRun = 64;
  /// Not a character type, through which a write might change any other value.
  enum class Offset : std::uint8_t {};

  void push_unusual(std::uint32_t line);

  std::vector<std::uint32_t> bases_;  // the first line of each run of events
  std::vector<Offset> offsets_;       // by event, from the base of its run
  std::uint32_t base_ = 0;            // the last of `bases_`
  std::vector<std::uint32_t> rest_;   // from the first run that did not fit; `offsets_` then ends with a run
};

}  // namespace misstep
