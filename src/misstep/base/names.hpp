#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace misstep {

using Id = std::uint32_t;
/// No state, no input, no node.
inline constexpr Id kNone = std::numeric_limits<Id>::max();

/// Distinct names, numbered from 0 in the order in which they were added.
class Names {
 public:
  /// The number of `name`, which is added if it is new.
  Id add(std::string_view name);
  /// The number of `name`, or `kNone`.
  [[nodiscard]] Id find(std::string_view name) const;

  [[nodiscard]] const std::string& operator[](Id id) const { return names_[id]; }
  [[nodiscard]] Id size() const { return static_cast<Id>(names_.size()); }
  [[nodiscard]] bool empty() const { return names_.empty(); }
  [[nodiscard]] const std::vector<std::string>& all() const { return names_; }
  [[nodiscard]] std::vector<std::string> spell(std::span<const Id> ids) const;

 private:
  [[nodiscard]] std::size_t slot_of(std::string_view name) const;

  std::vector<std::string> names_;
  std::vector<Id> slots_;  // open addressing, at most half full
};

}  // namespace misstep
