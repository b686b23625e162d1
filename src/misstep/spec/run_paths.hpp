#pragma once

#include <utility>
#include <vector>

#include "misstep/spec/variables.hpp"

namespace misstep {

/// Every way in which a model can follow one run, as a graph over (inputs read, configuration). The model may
/// have choices, silent edges, variables and a stack. An output of `kNone`, or none at all, matches any.
class RunPaths {
 public:
  /// Throws `InputError` at `where` if there are too many ways.
  RunPaths(const Stepper& stepper, const Run& run, const Location& where);

  /// The most inputs that a path reads.
  [[nodiscard]] std::size_t reach() const { return nodes_[furthest_].read; }
  /// The edges of one such path.
  [[nodiscard]] Word path() const;
  /// Sets `taken` for the edges of all such paths.
  void mark(std::vector<bool>& taken) const;

 private:
  struct Node {
    std::size_t read;
    Configuration now;
    std::vector<std::pair<Id, Id>> arrivals;  // node and edge, the earliest first
  };

  Id visit(const Stepper& stepper, std::size_t read, const Configuration& now);
  void follow(const Stepper& stepper, Id node, Input input, Output output);

  Names keys_;
  std::vector<Node> nodes_;
  Id furthest_ = 0;
};

}  // namespace misstep
