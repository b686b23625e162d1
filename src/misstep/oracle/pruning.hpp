#pragma once

#include <functional>

#include "misstep/model/run_tree.hpp"

namespace misstep {

/// `tree` without the nodes that `dropped` picks, and without all below them.
[[nodiscard]] RunTree pruned(const RunTree& tree, const std::function<bool(RunTree::Node)>& dropped);

/// Whether runs part at or below `node`, so that at least two of them gave its output.
[[nodiscard]] bool seen_twice(const RunTree& tree, RunTree::Node node);

}  // namespace misstep
