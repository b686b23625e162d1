#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "misstep/model/word.hpp"

namespace misstep {

/// Runs of a system, as a file lists them. They may contradict each other.
struct RecordedRuns {
  std::string file;
  Names inputs;   ///< the model's, and then those that only the runs have
  Names outputs;  ///< likewise
  std::vector<Run> runs;
  std::vector<std::size_t> lines;  ///< by run
};

}  // namespace misstep
