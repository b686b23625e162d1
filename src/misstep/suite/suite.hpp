#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "misstep/base/budget.hpp"
#include "misstep/model/mealy.hpp"

namespace misstep {

enum class Method { kAuto, kW, kWp, kHsi, kAds, kH, kSpy };

struct SuiteOptions {
  Method method = Method::kAuto;
  Id extra_states = 1;    ///< beyond those of the minimal model
  double reset_cost = 1;  ///< in inputs
  std::uint64_t seed = 1;
  bool streamed = false;  ///< `auto` must pick a method that streams, as shards need
  /// If the outputs come from a probe of the state, its answer after a reset. See probe.hpp.
  Output probe_at_start = kNone;
  /// Tests that the system has passed already, with defined inputs only. `auto` may leave out what they
  /// prove, and the suite is then complete together with them.
  std::span<const Word> passed;
  double search_effort = 1;  ///< scales the time that `auto` spends on making its first suite smaller
};

struct SuiteSize {
  static constexpr double kMostEstimated = 1e30;  ///< an estimate stops counting tests here
  double tests = 0;
  double inputs = 0;
  bool exact = true;
};

/// One of `count` disjoint parts of a suite that together make all of it.
struct Share {
  std::uint64_t index = 0;
  std::uint64_t count = 1;
};

/// Takes a test, and says whether to go on.
using TestSink = std::function<bool(WordView)>;

/// Tests, each to be run after a reset. They are the same, in the same order, every time.
class Suite {
 public:
  Suite() = default;
  Suite(const Suite&) = delete;
  Suite& operator=(const Suite&) = delete;
  virtual ~Suite() = default;

  /// Gives the tests of `share` to `sink`, likely faults first. Returns false if `sink` stopped it.
  /// Several threads may call this at once.
  virtual bool for_each(const TestSink& sink, Share share = {}) const = 0;  // NOLINT(modernize-use-nodiscard)
  /// Roughly how large it is, at once. `count` is exact.
  [[nodiscard]] virtual SuiteSize estimate() const = 0;
  /// The method that made it, for people.
  [[nodiscard]] virtual std::string method() const = 0;
};

/// A suite whose tests are in memory.
[[nodiscard]] std::unique_ptr<Suite> stored_suite(std::vector<Word> tests, std::string method);

/// The states of the minimal model, plus the extra ones: the systems that a suite is complete for.
[[nodiscard]] Id state_bound(const Mealy& machine, Id extra_states);
/// The same, where a probe may tell more states apart.
[[nodiscard]] Id state_bound(const Mealy& machine, const SuiteOptions& options);

/// A suite that every deterministic system of at most `state_bound` states fails, unless it agrees with
/// `machine` on every word that `machine` defines. `machine` may be partial, and need not be minimal. Tests
/// use only defined inputs, and none is a prefix of another.
[[nodiscard]] std::unique_ptr<Suite> make_suite(const Mealy& machine, const SuiteOptions& options,
                                                const Budget& budget = Budget());

/// The tests, in their order.
[[nodiscard]] std::vector<Word> all_tests(const Suite& suite);

/// The exact size, by listing the tests.
[[nodiscard]] SuiteSize count(const Suite& suite, const Budget& budget = Budget());

/// The exact size if the tests can be listed in a few seconds, and otherwise an estimate.
[[nodiscard]] SuiteSize quick_count(const Suite& suite, const Budget& budget = Budget());

}  // namespace misstep
