#include "misstep/explain/by_label/least_plan.hpp"

#include <algorithm>
#include <set>

#include "misstep/explain/by_label/plan_encoding.hpp"

namespace misstep {
namespace {

constexpr std::size_t kWindowsPerRound = 32;
constexpr Id kMaxSlots = 256;

class PlanProver {
 public:
  PlanProver(const LabelledProgram& program, const Automaton& automaton, PlanChecker& checker,
             const EditRules& rules, const Budget& budget)
      : program_(program),
        automaton_(automaton, rules.prefix),
        checker_(checker),
        rules_(rules),
        budget_(budget) {}

  void improve(Plans& plans) {
    const std::uint64_t most = plans.best.empty() ? UINT64_MAX : cost_of(plans.best[0], rules_) - 1;
    for (encode(); !plans.proved;) {
      const sat::Answer answer = encoding_->solve(most);
      plans.lower_bound = std::max(plans.lower_bound, encoding_->lower_bound());
      if (answer == sat::Answer::kUnknown) return;
      if (answer == sat::Answer::kUnsatisfiable) {
        plans.proved = true;
      } else if (const auto sides = encoding_->overflowing(); !sides.empty()) {
        if (!widen(sides)) return;
      } else if (const Plan plan = encoding_->plan(); !refute(plan)) {
        plans.best = {plan};
        plans.proved = true;
      }
    }
  }

 private:
  void encode() {
    encoding_.emplace(program_, automaton_, rules_, slots_, budget_);
    for (const Window& window : windows_) encoding_->require(window);
  }

  bool widen(const std::vector<PlanEncoding::Side>& sides) {
    for (const PlanEncoding::Side& side : sides) {
      auto& slots = slots_.try_emplace(side, 1).first->second;
      slots *= 2;
      if (slots > kMaxSlots) return false;
    }
    encode();
    return true;
  }

  /// Whether `plan` fails; if so, it is ruled out.
  bool refute(const Plan& plan) {
    checker_.adopt(plan);
    std::size_t added = 0;
    for (std::size_t run = 0; run < program_.runs.size() && added < kWindowsPerRound; ++run) {
      const auto failure = checker_.failure_in(run);
      if (!failure) continue;
      const auto [window, fresh] = windows_.insert(window_of(*failure));
      if (fresh) encoding_->require(*window);
      added += fresh ? 1 : 0;
    }
    return added > 0;
  }

  /// Goes back from a failure for as long as some state could still get past it.
  [[nodiscard]] Window window_of(PlanChecker::Failure failure) const {
    const Word& run = program_.runs[failure.run];
    const bool ends_run = failure.at == run.size();
    const std::size_t end = std::min(failure.at + 1, run.size());
    std::vector<bool> viable =
        ends_run ? automaton_.may_end : std::vector<bool>(automaton_.may_end.size(), true);
    std::size_t begin = end;
    while (begin > 0 && std::ranges::count(viable, true) > 0) {
      budget_.check();
      const Word& events = checker_.events_of(run[--begin]);
      for (auto event = events.rbegin(); event != events.rend(); ++event)
        viable = viable_before(*event, viable);
    }
    const WordView points = WordView(run).subspan(begin, end - begin);
    return {{points.begin(), points.end()}, std::ranges::count(viable, true) > 0, ends_run};
  }

  [[nodiscard]] std::vector<bool> viable_before(Id event, const std::vector<bool>& viable) const {
    std::vector<bool> before(viable.size());
    for (State state = 0; state < viable.size(); ++state) {
      before[state] =
          std::ranges::any_of(automaton_.targets[state][event], [&](State to) { return viable[to]; });
    }
    return before;
  }

  const LabelledProgram& program_;
  SilentFree automaton_;
  PlanChecker& checker_;
  const EditRules& rules_;
  const Budget& budget_;
  std::set<Window> windows_;
  std::map<PlanEncoding::Side, Id> slots_;
  std::optional<PlanEncoding> encoding_;
};

}  // namespace

void find_least_plan(const LabelledProgram& program, const Automaton& automaton, PlanChecker& checker,
                     const EditRules& rules, const Budget& budget, Plans& plans) {
  try {
    PlanProver(program, automaton, checker, rules, budget).improve(plans);
  } catch (const OutOfBudget&) {  // NOLINT(bugprone-empty-catch): `plans` stay unproved
  }
}

}  // namespace misstep
