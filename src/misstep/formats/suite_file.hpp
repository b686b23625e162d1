#pragma once

#include <string>
#include <vector>

#include "misstep/model/model.hpp"

namespace misstep {

/// The tests of a JSON lines file. Throws `InputError` if there are none, or at a test that uses an input
/// which `model` leaves open or expects what `model` does not say. `model` is plain and deterministic.
[[nodiscard]] std::vector<Word> read_tests(const std::string& path, const Model& model);

}  // namespace misstep
