#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "misstep/conform/follower.hpp"

namespace misstep {

/// One test as a planned path, and which of its steps a box has made as planned.
class Itinerary {
 public:
  /// `edges` are a run of the planner's model. The box is followed by `subject`, which has the same names,
  /// but with `probe` other outputs. A step is given up when the box has gone another way `patience` times.
  Itinerary(const Stepper& planner, WordView edges, const Model& subject, bool probe, std::uint64_t patience);

  /// The step to make next from one of `places`: the nearest before one that is still to be made.
  [[nodiscard]] std::optional<std::size_t> next_step(const std::vector<std::string>& places) const;
  /// Gives inputs from `step` on, while the box goes as planned. Returns false at a forbidden answer.
  bool follow(std::size_t step, Follower& follower);
  /// The planner's edge for the first step that was never made, or `kNone`.
  [[nodiscard]] Id first_missed() const;

 private:
  // Where the test is before an input. The last one has none.
  struct Stop {
    std::vector<std::string> places;  // several, along silent edges
    Id edge = kNone;
    Input input = kNone;
    Output output = kNone;  // if it says more than the next stop does
    std::uint64_t misses = 0;
    bool made = false;
  };

  [[nodiscard]] bool starts_at(std::size_t step, const std::vector<std::string>& places) const;

  std::vector<Stop> stops_;
  std::uint64_t patience_;
};

}  // namespace misstep
