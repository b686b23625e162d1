#include "misstep/suite/suite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"
#include "misstep/model/word_set.hpp"
#include "misstep/suite/finishing.hpp"
#include "misstep/suite/h_method.hpp"
#include "misstep/suite/probe.hpp"
#include "misstep/suite/smallest.hpp"
#include "misstep/suite/spy_method.hpp"
#include "misstep/suite/w_wp_hsi.hpp"

namespace misstep {
namespace {

// The largest suite that is made in memory, measured on the streamed suite that could take its place.
constexpr double kMostStoredInputs = 20e6;
constexpr Id kMostStoredExtraStates = 16;

SuiteSize count_up_to(const Suite& suite, double most_tests, const Budget& budget) {
  SuiteSize size;
  size.exact = suite.for_each([&](WordView test) {
    budget.check();
    size.tests += 1;
    size.inputs += static_cast<double>(test.size());
    budget.progress([&] { return counted(static_cast<std::uint64_t>(size.tests), "test") + " counted"; });
    return size.tests <= most_tests;
  });
  return size;
}

class StoredSuite final : public Suite {
 public:
  StoredSuite(std::vector<Word> tests, std::string method)
      : tests_(std::move(tests)), method_(std::move(method)) {}

  bool for_each(const TestSink& sink, Share share) const override {
    for (std::size_t at = share.index; at < tests_.size(); at += share.count) {
      if (!sink(tests_[at])) return false;
    }
    return true;
  }

  [[nodiscard]] SuiteSize estimate() const override { return count(*this); }
  [[nodiscard]] std::string method() const override { return method_; }

 private:
  std::vector<Word> tests_;
  std::string method_;
};

Suffixes wp_suffixes(const Mealy& minimal, const Budget& budget) {
  const std::vector<Word> all = characterisation_set(minimal, budget);
  return {{all},
          minimal.complete() ? identifiers_within(minimal, all, budget)
                             : harmonised_identifiers(minimal, budget)};
}

// Runs a method on the minimal machine, and makes a suite for the machine as drawn.
class Maker {
 public:
  Maker(const Mealy& machine, const SuiteOptions& options, const Budget& budget)
      : machine_(machine),
        options_(options),
        budget_(budget),
        minimized_(minimize(machine, budget)),
        minimal_(minimized_.machine) {}

  [[nodiscard]] std::unique_ptr<Suite> make() const {
    switch (options_.method) {
      case Method::kW:
        return streamed({{characterisation_set(minimal_, budget_)}}, "W");
      case Method::kWp:
        return streamed(wp_suffixes(minimal_, budget_), "Wp");
      case Method::kHsi:
        return streamed({harmonised_identifiers(minimal_, budget_)}, "HSI");
      case Method::kAds:
        return hybrid();
      case Method::kH:
      case Method::kSpy:
        return published();
      case Method::kAuto:
        break;
    }
    return smallest();
  }

 private:
  [[nodiscard]] std::unique_ptr<Suite> streamed(const Suffixes& suffixes, const char* method) const {
    return streamed_suite(machine_, minimized_, suffixes, options_.extra_states, method, budget_);
  }

  [[nodiscard]] std::unique_ptr<Suite> stored(std::vector<Word> tests, const Identifiers& identifiers,
                                              const char* method) const {
    if (AccessTree(machine_).order().size() > minimal_.state_count())
      check_as_drawn(machine_, minimized_, identifiers, tests);
    return stored_suite(
        likely_faults_first(machine_, without_prefixes(std::move(tests)), options_.reset_cost, options_.seed),
        method);
  }

  [[nodiscard]] bool fits(const Suite& stand_in) const {
    return options_.extra_states <= kMostStoredExtraStates && stand_in.estimate().inputs <= kMostStoredInputs;
  }

  [[nodiscard]] std::unique_ptr<Suite> hybrid() const {
    return streamed({hybrid_identifiers(minimal_, budget_)}, "hybrid ADS");
  }

  // Where some states cannot be separated there is no basis to converge to, and state counting takes over.
  [[nodiscard]] std::unique_ptr<Suite> published() const {
    const Separators separators(minimal_, budget_);
    if (!separators.all_separable()) return hybrid();
    const Identifiers identifiers = hybrid_identifiers(minimal_, budget_);
    if (!fits(*streamed({identifiers}, ""))) {
      throw OutOfBudget(
          fmt::format("the methods h and spy hold the suite in memory, which is limited to about {} inputs "
                      "and {} extra states; use `method auto` or `method ads`",
                      grouped(static_cast<std::uint64_t>(kMostStoredInputs)), kMostStoredExtraStates));
    }
    if (options_.method == Method::kH)
      return stored(h_tests(minimal_, separators, options_, budget_), identifiers, "H");
    return stored(spy_tests(minimal_, identifiers, options_, budget_), identifiers, "SPY");
  }

  // The search is a heuristic, which the default price sometimes leads better than the true one.
  [[nodiscard]] std::unique_ptr<Suite> smallest() const {
    const Separators separators(minimal_, budget_);
    if (!separators.all_separable()) return hybrid();
    std::unique_ptr<Suite> suite = searched(separators, options_);
    SuiteOptions usual = options_;
    usual.reset_cost = SuiteOptions().reset_cost;
    if (usual.reset_cost == options_.reset_cost) return suite;
    std::unique_ptr<Suite> other = searched(separators, usual);
    const auto cost = [&](SuiteSize size) { return size.tests * options_.reset_cost + size.inputs; };
    return cost(other->estimate()) < cost(suite->estimate()) ? std::move(other) : std::move(suite);
  }

  [[nodiscard]] std::unique_ptr<Suite> searched(const Separators& separators,
                                                const SuiteOptions& options) const {
    const Identifiers identifiers = cheapest_harmonised(minimal_, separators, options, budget_);
    std::unique_ptr<Suite> suite = streamed({identifiers}, "greedy HSI");
    if (options.streamed || !fits(*suite)) return suite;
    std::optional<SmallSuite> small = smallest_tests(minimal_, separators, identifiers, options, budget_);
    if (!small) return suite;
    return stored(std::move(small->tests), identifiers, small->method);
  }

  const Mealy& machine_;
  const SuiteOptions& options_;
  const Budget& budget_;
  Minimized minimized_;
  const Mealy& minimal_;
};

}  // namespace

std::unique_ptr<Suite> stored_suite(std::vector<Word> tests, std::string method) {
  return std::make_unique<StoredSuite>(std::move(tests), std::move(method));
}

Id state_bound(const Mealy& machine, Id extra_states) {
  return minimize(machine).machine.state_count() + extra_states;
}

Id state_bound(const Mealy& machine, const SuiteOptions& options) {
  const std::optional<Mealy> probed = with_probe(machine, options);
  return state_bound(probed ? *probed : machine, options.extra_states);
}

std::unique_ptr<Suite> make_suite(const Mealy& machine, const SuiteOptions& options, const Budget& budget) {
  if (const std::optional<Mealy> probed = with_probe(machine, options))
    return without_probe(Maker(*probed, options, budget).make(), machine.input_count());
  return Maker(machine, options, budget).make();
}

std::vector<Word> all_tests(const Suite& suite) {
  std::vector<Word> tests;
  suite.for_each([&](WordView test) {
    tests.emplace_back(test.begin(), test.end());
    return true;
  });
  return tests;
}

SuiteSize count(const Suite& suite, const Budget& budget) {
  return count_up_to(suite, std::numeric_limits<double>::infinity(), budget);
}

SuiteSize quick_count(const Suite& suite, const Budget& budget) {
  constexpr double kMostListed = 3e7;  // about three seconds
  const SuiteSize estimate = suite.estimate();
  if (estimate.tests > kMostListed) return {estimate.tests, estimate.inputs, false};
  const SuiteSize listed = count_up_to(suite, 2 * kMostListed, budget);
  if (listed.exact) return listed;
  return {std::max(listed.tests, estimate.tests), std::max(listed.inputs, estimate.inputs), false};
}

}  // namespace misstep
