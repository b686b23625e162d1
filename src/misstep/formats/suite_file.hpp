#pragma once

#include <string>
#include <vector>

#include "misstep/model/model.hpp"

namespace misstep {

/// The tests of a JSON lines file. Throws `InputError` if there are none, or at a test that uses an input
/// which `model` leaves open or expects what `model` does not say. `model` is plain and deterministic.
[[nodiscard]] std::vector<Word> read_tests(const std::string& path, const PlainModel& model);

/// By edge, whether a test of the file takes it. `model` may have choices, silent edges, variables and a
/// stack; where a test could take several paths, all of them count.
[[nodiscard]] std::vector<bool> edges_taken(const std::string& path, const Model& model);

}  // namespace misstep
