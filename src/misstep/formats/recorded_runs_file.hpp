#pragma once

#include <string>

#include "misstep/model/model.hpp"
#include "misstep/model/recorded_runs.hpp"

namespace misstep {

/// The most steps that a file of recorded runs may hold.
inline constexpr std::size_t kMaxRecordedSteps = 100'000'000;

/// Reads runs as `read_runs` does, numbering names as `model` does. Throws `InputError` if there is no run,
/// if one has no outputs, or if they share no input with the model.
[[nodiscard]] RecordedRuns read_recorded_runs(const std::string& path, const Model& model);

}  // namespace misstep
