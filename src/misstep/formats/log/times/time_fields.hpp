#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "misstep/formats/log/times/time_order.hpp"

namespace misstep {

/// Where a record has a time: in one field, or in one for the date and one for the time of day.
struct TimeField {
  TimeSource source;
  std::size_t field = 0;
  std::optional<std::size_t> second;
};

/// The fields that may say when an event happened, judged by their `names` and by the `values` of one record.
/// Fields without a name are passed over. If one has a `standard` name, the others do not count.
[[nodiscard]] std::vector<TimeField> find_time_fields(std::span<const std::string> names,
                                                      std::span<const std::string> values,
                                                      std::optional<std::size_t> standard);

}  // namespace misstep
