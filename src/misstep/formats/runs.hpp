#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "misstep/model/word.hpp"

// Runs as JSON lines: {"inputs": ["coin", "push"], "outputs": ["beep", "tea"]}

namespace misstep {

/// Calls `visit(run, line)` for each run of a file, until it returns false. New names are added to `inputs`
/// and `outputs`. A run's outputs are empty if its line has none, and otherwise as many as its inputs.
void read_runs(const std::string& path, Names& inputs, Names& outputs,
               const std::function<bool(const Run&, std::size_t)>& visit);

/// Spells runs over fixed names.
class RunWriter {
 public:
  RunWriter(const Names& inputs, const Names& outputs);

  /// One line, with its end.
  [[nodiscard]] std::string line(WordView inputs, WordView outputs) const;

 private:
  std::vector<std::string> inputs_;
  std::vector<std::string> outputs_;
};

}  // namespace misstep
