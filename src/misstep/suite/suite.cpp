#include "misstep/suite/suite.hpp"

#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"
#include "misstep/suite/streamed.hpp"

namespace misstep {
namespace {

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

}  // namespace

std::unique_ptr<Suite> stored_suite(std::vector<Word> tests, std::string method) {
  return std::make_unique<StoredSuite>(std::move(tests), std::move(method));
}

Id state_bound(const Mealy& machine, Id extra_states) {
  return minimize(machine).machine.state_count() + extra_states;
}

std::unique_ptr<Suite> make_suite(const Mealy& machine, const SuiteOptions& options, const Budget& budget) {
  const Minimized minimized = minimize(machine, budget);
  const Mealy& minimal = minimized.machine;
  const auto streamed = [&](const Suffixes& suffixes, const char* method) {
    return streamed_suite(machine, minimized, suffixes, options.extra_states, method, budget);
  };
  switch (options.method) {
    case Method::kW:
      return streamed({{characterisation_set(minimal, budget)}}, "W");
    case Method::kWp:
      return streamed(wp_suffixes(minimal, budget), "Wp");
    default:
      return streamed({harmonised_identifiers(minimal, budget)}, "HSI");
  }
}

SuiteSize count(const Suite& suite, const Budget& budget) {
  SuiteSize size;
  suite.for_each([&](WordView test) {
    budget.check();
    size.tests += 1;
    size.inputs += static_cast<double>(test.size());
    Budget::progress([&] { return counted(static_cast<std::uint64_t>(size.tests), "test") + " counted"; });
    return true;
  });
  return size;
}

}  // namespace misstep
