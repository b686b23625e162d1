#pragma once

#include <vector>

#include "misstep/cover/planning/graph.hpp"

namespace misstep::cover {

/// The most arcs in all the tests that are written out.
inline constexpr Amount kMaxSteps = 100'000'000;
/// The most that costs or steps may add up to, where they are only counted.
inline constexpr Amount kMaxTotal = Amount{1} << 58;

/// `sum + count * each`. Throws `NoVerdict` past `kMaxTotal`.
[[nodiscard]] Amount plus_times(Amount sum, Amount count, Amount each);
/// Throws `NoVerdict` if `steps` is over `kMaxSteps`.
void check_steps(Amount steps);

/// How often tests take each arc. It may hold cycles that touch no path from the start.
struct Circulation {
  std::vector<Amount> uses;
  Size size;
};

/// The best circulation of at least `least_tests` tests that takes each arc of a trim graph at least
/// `least[arc]` times: the directed Chinese postman problem (Edmonds and Johnson, 1973), with the reset as
/// one more arc. If those arcs hang together with the start, these are the best tests that take them;
/// otherwise, a lower bound.
[[nodiscard]] Circulation circulate(const Graph& graph, std::span<const Amount> least, Amount least_tests,
                                    const Objective& objective, const Budget& budget);

/// The tests in a circulation, leaving out cycles that touch none. Hierholzer's algorithm; linear time.
[[nodiscard]] std::vector<Path> paths_of(const Graph& graph, Circulation circulation);

/// By arc: 1 if no other arc has one of its colours, so that every cover takes it, and otherwise 0.
[[nodiscard]] std::vector<Amount> sole_carriers(const Graph& graph);

}  // namespace misstep::cover
