#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "misstep/cover/modules/module_graphs.hpp"

namespace misstep::cover {

/// Tests of a hierarchy are one circulation in each module, with as many passes as the module has calls.
/// This is the best such system if fractions are allowed, so it is a lower bound.
struct Relaxation {
  BySite<double> uses;
  double tests = 0;
  double cost = 0;

  /// Rounded up, but never past what is certain in spite of rounding errors.
  [[nodiscard]] Size bound(const Objective& objective) const;
};

/// These take a value that is within rounding errors of a whole number to be that number.
[[nodiscard]] Amount round_up(double value);
[[nodiscard]] Amount round_down(double value);
[[nodiscard]] inline bool is_whole(double value) { return round_up(value) <= round_down(value); }

/// The work that is spent on the relaxations of one hierarchy.
inline constexpr std::size_t kRelaxationWork = 400'000'000;

/// The relaxation with at least `least_tests` tests and `least` uses of each arc, unless `work` runs out.
[[nodiscard]] std::optional<Relaxation> relax(std::span<const ModuleGraph> modules,
                                              const BySite<Amount>& least, Amount least_tests,
                                              const Objective& objective, std::size_t& work,
                                              const Budget& budget);

}  // namespace misstep::cover
