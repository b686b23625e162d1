#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "misstep/repair/frontier.hpp"

namespace misstep {

/// Runs on from a frontier as if no undecided transition were to change, breadth first. Each run that then
/// fails needs a change to one of the undecided transitions on its way, so failures that share none of them
/// bound the changes from below.
class Lookahead {
 public:
  using Transition = Frontier::Transition;

  struct Outlook {
    std::size_t needed = 0;     ///< failures that share no undecided transition
    std::size_t explained = 0;  ///< steps that went right
  };

  explicit Lookahead(const Frontier& frontier);

  /// Follows every waiting run, until more than `allowed` changes are needed. Runs that come to `open`, a
  /// transition about to be changed, stop there.
  Outlook look(std::size_t allowed, Transition open = kNone);
  /// After `look` and a decision of its open transition: what `look` would find now, at the price of
  /// following only the runs that stopped.
  Outlook look_past_open(std::size_t allowed);

  /// After `look`: the undecided transitions of the failure that has fewest, in the order of their first use.
  [[nodiscard]] const std::vector<Transition>& suspects() const { return suspects_; }
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  struct Step {
    RunTree::Node node;
    Transition transition;
    Id before;  // the latest step of the same run that took an undecided transition
  };

  void queue_waiting(std::size_t first);
  Outlook follow(std::size_t first, Outlook outlook, std::size_t allowed);
  [[nodiscard]] bool claim(Id failure);
  void consider_suspects(Id failure);

  const Frontier& frontier_;
  std::vector<Step> steps_;
  std::vector<Step> stopped_;
  std::vector<Transition> suspects_;
  std::vector<Transition> scratch_;
  Transition open_ = kNone;
  Outlook base_;  // of the last `look`, as are the next three
  std::size_t base_steps_ = 0;
  std::size_t base_waiting_ = 0;
  std::uint64_t base_round_ = 0;
  std::uint64_t round_ = 0;
  std::vector<std::uint64_t> claimed_;  // by transition: the round in which a counted failure took it
  std::vector<std::uint64_t> listed_;   // by transition: when it was last put in `scratch_`
  std::uint64_t work_ = 0;
};

}  // namespace misstep
