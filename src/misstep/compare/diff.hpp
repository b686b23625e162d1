#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/compare/arrow_changes.hpp"
#include "misstep/compare/differences.hpp"
#include "misstep/game/inclusion.hpp"
#include "misstep/machine/machine.hpp"

namespace misstep {

struct DiffOptions {
  MachineOptions machine{.observe = Observe::kAsDrawn};  ///< for every model
  std::string suite;               ///< a file of stored tests, to find those that take a changed arrow
  std::vector<std::string> names;  ///< by model: what the result calls it, if not by its file
};

/// What a chart without outputs answers to an event that it does not draw.
inline constexpr std::string_view kNotDrawn = "(not drawn)";

/// How two or more models differ. The first says what is allowed.
struct ModelDiff {
  enum class Verdict {
    kSame,
    kConforms,   ///< none does what the first forbids, on the inputs that were compared
    kUndecided,  ///< the same, but only as far as a counter was followed
    kDifferent,
  };

  struct Side {
    Machine machine;
    std::string name;
    Outline outline;
    Model compared;         ///< the flat machine, with the answers that the comparison gives it
    Comparison comparison;  ///< of the first model with this one
    /// Set if this is a version of the first, with the same names for its states.
    std::optional<std::vector<ArrowChange>> changes;
  };

  /// An input that not all models have.
  struct LeftOut {
    std::string input;
    std::vector<std::size_t> lacking;  ///< in `sides`
  };

  Verdict verdict = Verdict::kSame;
  std::vector<Side> sides;
  Differences differences;
  /// False for acceptors and models with choices: `differences` then has one for each that does not conform.
  bool lists_all = true;
  std::vector<LeftOut> left_out;
  /// Every side is in one group, with those that agree with it on all inputs that were compared.
  std::vector<std::vector<std::size_t>> groups;
  bool by_states = false;  ///< the charts have no outputs, so the states that they reach were compared
  std::string cut_off;     ///< "n within 0..23", if a counter has no bound
  std::optional<std::size_t> suite_tests;  ///< how many `DiffOptions::suite` holds
};

/// Compares models as they were read, matching inputs and outputs by name. An input that not all have is left
/// out, except that between versions of one chart a removed event still counts for the verdict. Throws
/// `OutOfBudget` only before there is a verdict.
[[nodiscard]] ModelDiff diff_models(std::vector<Model> models, const DiffOptions& options = {},
                                    const Budget& budget = Budget());

}  // namespace misstep
