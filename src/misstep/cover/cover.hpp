#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

/// What tests must reach. `kConditions` is the transitions, and each atom of each guard both true and false.
enum class Criterion { kTransitions, kStates, kConditions };

struct CoverOptions {
  Criterion criterion = Criterion::kTransitions;
  std::optional<double> reset_cost;         ///< without it: the fewest tests, and then the least cost
  std::optional<std::uint32_t> max_length;  ///< of a test, in inputs
  bool flatten = false;                     ///< cover every module in every context, and not just in one
  std::uint32_t max_configurations = 1'000'000;
  bool count_only = false;  ///< `Cover::tests` may stay empty, so that it can be too large to hold
  std::uint64_t seed = 1;
};

/// A goal that the tests do not reach.
struct Gap {
  enum class Reason : std::uint8_t {
    kUnreachable,  ///< no run gets there
    kDeadEnd,      ///< no run that gets there can end in an accepting state
    kTooLong,      ///< every such run is over `max_length`
    kNotReached,   ///< unknown: only a part of the configurations was searched
  };

  Location where;
  Reason reason = Reason::kUnreachable;
  std::string state;                 ///< the goal itself, or the source of its transition
  std::optional<std::string> to;     ///< if it is a transition, or one of its conditions
  std::optional<std::string> input;  ///< of that transition, unless it is silent
  std::optional<std::string> condition;
  bool value = false;  ///< of the condition
};

/// Tests that reach every goal but the gaps. Each is a valid run from the initial state to an accepting one.
struct Cover {
  Model model;              ///< without modules; of a hierarchy, perhaps only the part that the tests visit
  std::vector<Word> tests;  ///< as indices into `model.edges`
  CoverOptions options;

  std::uint64_t test_count = 0;
  std::uint64_t inputs = 0;
  std::uint64_t step_cost = 0;  ///< without resets
  std::uint64_t goals = 0;
  std::vector<Gap> uncoverable;
  std::vector<Gap> not_reached;
  std::uint64_t configurations = 0;  ///< that were searched, if there are variables or a stack
  std::string cut_off;  ///< `Model::cut_off`: only such runs were searched, so no goal is uncoverable

  /// Whether it is proved that no tests for the same goals are better. If not, without a reset cost: none
  /// are fewer than `least_tests`, and so few cost at least `least_cost`. With one: none cost less than
  /// `least_cost`, resets included.
  bool optimal = false;
  std::uint64_t least_tests = 0;
  double least_cost = 0;

  /// With resets.
  [[nodiscard]] double cost() const {
    return static_cast<double>(step_cost) + options.reset_cost.value_or(0) * static_cast<double>(test_count);
  }
};

struct Hierarchy;

/// The fewest and cheapest tests that can be found for a model of any kind; docs/cover.md says when they are
/// the best. Throws `OutOfBudget` if time runs out before there are any.
[[nodiscard]] Cover find_cover(Hierarchy hierarchy, const CoverOptions& options,
                               const Budget& budget = Budget());
/// The same, reading the model's modules first.
[[nodiscard]] Cover find_cover(Model model, const CoverOptions& options, const Budget& budget = Budget());

/// The inputs of one of the tests, and their outputs if the model has any. Silent edges show nothing.
[[nodiscard]] Run run_of(const Cover& cover, WordView test);

/// "12 transitions": all the goals, covered or not.
[[nodiscard]] std::string goals_text(const Cover& cover);

}  // namespace misstep
