#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "misstep/conform/result.hpp"
#include "misstep/game/observer.hpp"
#include "misstep/oracle/pool.hpp"

namespace misstep {

/// Drives a box beside a nondeterministic model, and steers by the choices that the box was seen to make.
class Walker {
 public:
  /// Thrown when the box gives an output that the model does not allow.
  struct Forbidden {
    Failure failure;
  };
  enum class Walk { kArrived, kStrayed, kNoWay };

  /// `observer` must have made all its nodes. Walks no longer count on a choice that the box has passed over
  /// `patience` times in a row.
  Walker(Observer& observer, Id input_count, Pool& pool, Id patience);

  void reset();
  /// Gives `input`, or returns false if the model leaves it open here.
  bool step(Input input);
  /// Gives as much of `word` as the model defines, and says whether that was all.
  bool give(WordView word);
  /// Sets out on a shortest way to a node at which `wanted` holds, and stops if the box chooses another.
  Walk walk_to(const std::function<bool(Id)>& wanted);

  [[nodiscard]] Id node() const { return node_; }
  [[nodiscard]] std::size_t run_length() const { return run_.inputs.size(); }
  [[nodiscard]] bool ever_reached(Id node) const { return reached_[node]; }
  /// Whether `input` was given at `node` since the last `reset` or `forget_taken`.
  [[nodiscard]] bool taken(Id node, Input input) const {
    return taken_[std::size_t{node} * input_count_ + input] == epoch_;
  }
  void forget_taken() { ++epoch_; }

 private:
  [[noreturn]] void forbid(Input input);

  Observer& observer_;
  Id input_count_;
  Pool& pool_;
  Id patience_;
  Id node_ = Observer::kStart;
  Run run_;
  std::vector<bool> reached_;
  std::vector<std::vector<Id>> passed_over_;  // by node and move: times in a row, at most `patience_`
  std::vector<std::uint64_t> taken_;          // by node and input: the last epoch
  std::uint64_t epoch_ = 1;
  std::vector<std::uint64_t> searched_;  // by node: the last search that met it
  std::uint64_t search_ = 0;
};

}  // namespace misstep
