#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace misstep {

/// The zones that ICU knows, by a name such as "Europe/Berlin" or an abbreviation such as "CEST".
class TimeZones {
 public:
  /// The seconds by which that zone's clocks are ahead of UTC when they show `local`, which counts seconds
  /// from 1970. Nothing if there is no such zone.
  [[nodiscard]] std::optional<int> offset(std::string_view name, std::int64_t local);

 private:
  using Rule = std::function<int(std::int64_t)>;
  std::map<std::string, Rule, std::less<>> rules_;  // empty for a name that is none
};

}  // namespace misstep
