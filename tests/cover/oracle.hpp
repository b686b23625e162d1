#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "misstep/cover/cover.hpp"
#include "misstep/cover/planning/objective.hpp"
#include "misstep/model/hierarchy.hpp"

namespace misstep {

/// Covering by brute force, on the graph of every configuration. There are at most 64 goals, and each edge
/// has a line of its own. A hierarchy has no variables or stack.
class CoverOracle {
 public:
  CoverOracle(const Hierarchy& hierarchy, const CoverOptions& options);

  /// The best tests, by Dijkstra's algorithm over nodes, lengths and sets of goals.
  [[nodiscard]] cover::Size best() const;
  /// Expects valid tests that reach every goal that any test can, the true totals, and the rest as gaps.
  void expect_valid(const Cover& cover) const;

 private:
  using Set = std::uint64_t;
  struct Move {
    Id to = kNone;
    Model::Edge edge;
    std::array<Set, 2> met{};  // by taking it, and by giving its input
  };
  struct Node {
    bool accepting = false;
    Set met = 0;
    std::vector<Move> moves;
  };

  void lay_out_modules(const Hierarchy& hierarchy);
  void lay_out_configurations(const Model& model);
  void keep_strongest_ways();
  [[nodiscard]] Set met_on_some_test() const;

  CoverOptions options_;
  std::vector<Node> nodes_;
  Id goals_ = 0;
};

}  // namespace misstep
