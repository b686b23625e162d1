#include "cli/options/suite_options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/error.hpp"

namespace misstep::cli {
namespace {

constexpr Id kMaxExtraStates = 10'000;
constexpr double kMaxResetCost = 1e9;

// In the order of `Method`.
std::vector<std::string> method_names() { return {"auto", "w", "wp", "hsi", "ads", "h", "spy"}; }

}  // namespace

void SuiteArguments::declare(Options& options) {
  options.choice(
      "--claim NAME", claim_, {kClaimNames.begin(), kClaimNames.end()},
      "What the suite must show, however large it gets (default: complete, or with open events the "
      "strongest that fits --max-inputs)");
  options.add(
      "--max-inputs N", max_inputs_,
      "Prove the strongest claim whose suite has at most N inputs (default with open events: 20,000, or "
      "100 for each arrow)");
  options.choice("--method NAME", method_, method_names(),
                 "How to make the suite (default auto, the smallest)");
  options.add("--extra-states K", suite_.extra_states,
              "The system may have K states more than the minimal model (default 1)");
  options.add("--reset-cost C", suite_.reset_cost, "The price of a reset, in inputs (default 1)");
  options.add("--error P", error_,
              "Without a reset: the most probability that a wrong system passes (default 1e-6)");
}

SuiteOptions SuiteArguments::options(const Context& context) const {
  if (suite_.extra_states > kMaxExtraStates)
    throw UsageError(fmt::format("--extra-states is over the limit of {}", kMaxExtraStates));
  if (suite_.reset_cost > kMaxResetCost)
    throw UsageError(fmt::format("--reset-cost is over the limit of {:.0f}", kMaxResetCost));
  const std::vector<std::string> names = method_names();
  SuiteOptions suite = suite_;
  suite.method = static_cast<Method>(std::find(names.begin(), names.end(), method_) - names.begin());
  suite.seed = context.seed;
  return suite;
}

PlanOptions SuiteArguments::plan_options(const Context& context) const {
  PlanOptions plan{.suite = options(context), .max_inputs = max_inputs_};
  if (!claim_.empty())
    plan.claim = static_cast<ClaimKind>(std::ranges::find(kClaimNames, claim_) - kClaimNames.begin());
  if (max_inputs_ && (plan.claim || plan.suite.method != Method::kAuto))
    throw UsageError("--max-inputs chooses the claim, so it goes with neither --claim nor --method");
  if (plan.suite.method != Method::kAuto && plan.claim.value_or(ClaimKind::kComplete) != ClaimKind::kComplete)
    throw UsageError("--method makes a complete suite, so it goes with no other --claim");
  return plan;
}

}  // namespace misstep::cli
