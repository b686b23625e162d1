#include "misstep/cover/modules/module_flows.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/cover/planning/quotient.hpp"
#include "misstep/cover/planning/relaxation.hpp"

namespace misstep::cover {
namespace {

constexpr int kMostDives = 50;
constexpr std::size_t kDiveArcs = 200'000;

// How each module's passes are to be shared out, and how many it may take for granted.
struct Shares {
  BySite<double> weights;
  std::vector<Amount> passes;
};

Shares shares_of(std::span<const ModuleGraph> modules, const Relaxation& relaxation) {
  Shares shares{relaxation.uses};
  for (const ModuleGraph& module : modules) {
    double passes = module.callers.empty() ? relaxation.tests : 0;
    for (const Site caller : module.callers) passes += relaxation.uses[caller.module][caller.arc];
    shares.passes.push_back(round_down(passes));
  }
  return shares;
}

// Calls that one test can repeat at will take all the passes; failing those, all calls are alike.
Shares equal_shares(std::span<const ModuleGraph> modules) {
  constexpr double kRepeatable = 1e9;
  Shares shares{BySite<double>(modules.size()), std::vector<Amount>(modules.size(), 1)};
  std::vector<bool> repeatable(modules.size());
  for (std::size_t index = modules.size(); index-- > 0;) {
    const ModuleGraph& module = modules[index];
    if (!module.used()) continue;
    const Condensation parts = condense(module.graph);
    for (Id arc = 0; arc < module.graph.size(); ++arc) {
      const bool again = repeatable[index] || parts.inside(module.graph.arcs[arc]);
      shares.weights[index].push_back(again ? kRepeatable : 1);
      if (again && module.callees[arc] != kNone) repeatable[module.callees[arc]] = true;
    }
  }
  return shares;
}

class Rounder {
 public:
  Rounder(std::span<const ModuleGraph> modules, const BySite<Amount>& least, const Objective& objective,
          const Budget& budget)
      : modules_(modules), least_(least), objective_(objective), budget_(budget) {}

  ModuleFlows solve() {
    BySite<Amount> unavoidable;
    for (const ModuleGraph& module : modules_) unavoidable.push_back(sole_carriers(module.graph));
    best_ = flows_for(equal_shares(modules_));
    try {
      bound_ = circulate(modules_.back().graph, unavoidable.back(), 1, objective_, budget_).size;
      if (!proved()) improve(unavoidable);
    } catch (const OutOfBudget&) {  // NOLINT(bugprone-empty-catch): the flows that we have will do
    }
    best_.bound = bound_;
    return std::move(best_);
  }

 private:
  [[nodiscard]] bool proved() const { return !objective_.better(bound_, best_.size); }

  // Tests come whole, so if their number is what counts, it is rounded up before the cost is looked at.
  std::optional<Relaxation> relaxed(const BySite<Amount>& least) {
    auto relaxation = relax(modules_, least, 1, objective_, work_, budget_);
    if (!relaxation || objective_.reset_cost || is_whole(relaxation->tests)) return relaxation;
    auto rounded = relax(modules_, least, round_up(relaxation->tests), objective_, work_, budget_);
    return rounded ? rounded : relaxation;
  }

  void improve(const BySite<Amount>& unavoidable) {
    std::optional<Relaxation> relaxation = relaxed(unavoidable);
    if (relaxation) bound_ = objective_.stronger(bound_, relaxation->bound(objective_));
    if (unavoidable != least_) relaxation = relaxed(least_);

    std::size_t arcs = 0;
    for (const ModuleGraph& module : modules_) arcs += module.graph.size();
    BySite<Amount> least = least_;
    for (int dive = 0; relaxation && !proved(); ++dive) {
      ModuleFlows flows = flows_for(shares_of(modules_, *relaxation));
      if (objective_.better(flows.size, best_.size)) best_ = std::move(flows);
      if (dive == kMostDives || dive * arcs > kDiveArcs || !round_a_call(*relaxation, least)) return;
      relaxation = relaxed(least);
    }
  }

  // Rounds up the call that is nearest to its next whole number, in the outermost module that has a fraction.
  bool round_a_call(const Relaxation& relaxation, BySite<Amount>& least) const {
    for (std::size_t module = modules_.size(); module-- > 0;) {
      const std::vector<double>& uses = relaxation.uses[module];
      const auto missing = [&](Id arc) { return static_cast<double>(round_up(uses[arc])) - uses[arc]; };
      Id nearest = kNone;
      for (Id arc = 0; arc < uses.size(); ++arc) {
        if (modules_[module].callees[arc] == kNone || is_whole(uses[arc])) continue;
        if (nearest == kNone || missing(arc) < missing(nearest)) nearest = arc;
      }
      if (nearest == kNone) continue;
      least[module][nearest] = round_up(uses[nearest]);
      return true;
    }
    return false;
  }

  // Rounding the running sum gives no call more than its share rounded up.
  static void share_out(Amount passes, const ModuleGraph& module, const Shares& shares,
                        BySite<Amount>& least) {
    long double total = 0;
    for (const Site caller : module.callers) total += shares.weights[caller.module][caller.arc];
    long double so_far = 0;
    Amount given = 0;
    for (const Site caller : module.callers) {
      so_far += shares.weights[caller.module][caller.arc];
      const Amount due = std::llround(so_far / total * passes);
      Amount& uses = least[caller.module][caller.arc];
      uses = std::max(uses, due - std::exchange(given, due));
    }
  }

  [[nodiscard]] ModuleFlows flows_for(const Shares& shares) const {
    BySite<Amount> least = least_;
    for (std::size_t index = 0; index + 1 < modules_.size(); ++index) {
      const ModuleGraph& module = modules_[index];
      if (!module.used()) continue;
      const Amount passes =
          circulate(module.graph, least[index], shares.passes[index], {}, budget_).size.tests;
      share_out(passes, module, shares, least);
    }

    ModuleFlows flows{std::vector<Circulation>(modules_.size())};
    std::vector<Amount> calls(modules_.size());
    for (std::size_t index = modules_.size(); index-- > 0;) {
      const ModuleGraph& module = modules_[index];
      if (!module.used()) continue;
      const bool top = module.callers.empty();
      const Circulation& own = flows.modules[index] = circulate(
          module.graph, least[index], top ? 1 : calls[index], top ? objective_ : Objective{}, budget_);
      for (Id arc = 0; arc < module.graph.size(); ++arc) {
        if (const Id callee = module.callees[arc]; callee != kNone) {
          calls[callee] = plus_times(calls[callee], 1, own.uses[arc]);
          continue;
        }
        flows.size.cost = plus_times(flows.size.cost, own.uses[arc], module.graph.arcs[arc].cost);
        flows.inputs = plus_times(flows.inputs, own.uses[arc], module.graph.arcs[arc].length);
      }
    }
    flows.size.tests = flows.modules.back().size.tests;
    return flows;
  }

  std::span<const ModuleGraph> modules_;
  const BySite<Amount>& least_;
  const Objective& objective_;
  const Budget& budget_;
  ModuleFlows best_;
  Size bound_{1, 0};
  std::size_t work_ = kRelaxationWork;
};

}  // namespace

ModuleFlows module_flows(std::span<const ModuleGraph> modules, const BySite<Amount>& least,
                         const Objective& objective, const Budget& budget) {
  return Rounder(modules, least, objective, budget).solve();
}

}  // namespace misstep::cover
