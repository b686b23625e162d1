#pragma once

#include <vector>

#include "misstep/model/word.hpp"

namespace misstep {

/// How a tester chooses inputs: a graph whose nodes give an input, and whose edges follow the outputs.
struct Strategy {
  /// In place of an input: reset the system.
  static constexpr Input kReset = kNone - 1;

  struct Branch {
    Output output = kNone;
    Id to = kNone;
  };
  struct Node {
    Input input = kNone;
    std::vector<Branch> branches;
    Id otherwise = kNone;  ///< after an output that has no branch; `kNone` to stop
    /// The system's outputs that the specification cannot give here, with `kNone` for having no transition.
    /// Left empty by a strategy that does not look at outputs.
    std::vector<Output> winning;

    /// Adds a branch, or with the output `kNone` sets `otherwise`.
    void lead(Output output, Id to);
    [[nodiscard]] Id after(Output output) const;
  };

  std::vector<Node> nodes;  ///< play starts at the first
};

/// Inputs that do not depend on outputs: `once`, and then `repeated` for ever.
struct LoopingWord {
  Word once;
  Word repeated;
};

[[nodiscard]] Strategy preset_strategy(const LoopingWord& lasso);
/// The inputs of a strategy without branches, in their shortest spelling.
[[nodiscard]] LoopingWord lasso_of(const Strategy& strategy);

}  // namespace misstep
