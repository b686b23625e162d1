#include "misstep/repair/repair.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "misstep/base/error.hpp"
#include "misstep/repair/change_search.hpp"
#include "misstep/repair/repair_formula.hpp"

namespace misstep {
namespace {

using Changes = std::vector<Change>;
using Verdict = Repairs::Verdict;

// Most repairs are found within the first turn, and so never pay for the other searches.
constexpr std::uint64_t kFirstTurn = 200'000'000;
constexpr std::uint64_t kLongestTurn = 4'000'000'000;

// Sorted, and with new states numbered as the runs first come to them, so that equal repairs look equal.
Changes normal_form(const Mealy& machine, State first_new, const RunTree& runs, Changes changes) {
  const Mealy mended = changed(machine, changes);
  std::vector<State> number(machine.state_count(), kNone);
  std::vector<State> states(runs.size(), machine.initial());
  State next = first_new;
  for (RunTree::Node node = 1; node < runs.size(); ++node) {
    states[node] = mended.move(states[runs.parent(node)], runs.input(node)).to;
    if (states[node] >= first_new && number[states[node]] == kNone) number[states[node]] = next++;
  }
  for (Change& change : changes) {
    if (change.state >= first_new) change.state = number[change.state];
    if (change.move.to >= first_new) change.move.to = number[change.move.to];
  }
  std::sort(changes.begin(), changes.end(), [](const Change& a, const Change& b) {
    return std::tie(a.state, a.input) < std::tie(b.state, b.input);
  });
  return changes;
}

// The changes that make `machine` act as `other`, which has as many states. A state of `other` takes the
// place of the one that the same transition leads to, if that is still free.
Changes changes_towards(const Mealy& machine, const Mealy& other) {
  const AccessTree tree(other);
  std::vector<State> place(other.state_count(), kNone);
  std::set<State> free;
  for (State state = 0; state < machine.state_count(); ++state) free.insert(state);
  for (const State state : tree.order()) {
    const State wanted = state == other.initial()
                             ? machine.initial()
                             : machine.move(place[tree.parent(state)], tree.input(state)).to;
    place[state] = free.contains(wanted) ? wanted : *free.begin();
    free.erase(place[state]);
  }
  Changes changes;
  for (const State state : tree.order()) {
    for (Input input = 0; input < machine.input_count(); ++input) {
      const Mealy::Move& move = other.move(state, input);
      if (!move.defined()) continue;
      const Change change{place[state], input, {move.output, place[move.to]}};
      if (change.move != machine.move(change.state, input)) changes.push_back(change);
    }
  }
  return changes;
}

class Repairer {
 public:
  Repairer(const Mealy& machine, const RunTree& runs, const RepairOptions& options, const Budget& budget)
      : machine_(machine),
        first_new_(machine.state_count()),
        runs_(runs),
        options_(options),
        budget_(budget) {
    for (Id added = 0; added < std::min(options.add_states, runs.size()); ++added) machine_.add_state();
    result_.lower_bound = options.lower_bound;
  }

  Repairs run() {
    for (std::uint64_t turn = kFirstTurn; !settled(); turn = std::min(2 * turn, kLongestTurn)) {
      search_from_below(turn);
      if (!settled()) search_from_above(turn / 4);
      if (!settled() && result_.repairs.empty()) search_any_machine(turn / 4);
      if (!settled() && formula_fits_) search_by_sat(turn / 2);
    }
    if (proved()) result_.verdict = Verdict::kOptimal;
    if (result_.lower_bound > options_.max_size) result_.verdict = Verdict::kTooLarge;
    if (impossible_) result_.verdict = Verdict::kImpossible;
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::size_t best_size() const {
    return result_.repairs.empty() ? kAnySize : result_.repairs[0].size();
  }
  [[nodiscard]] bool proved() const { return best_size() <= result_.lower_bound; }

  [[nodiscard]] bool settled() const {
    budget_.progress([this] {
      return fmt::format("at least {} changes are needed; {}", result_.lower_bound,
                         result_.repairs.empty() ? "no repair yet" : fmt::format("{} will do", best_size()));
    });
    return impossible_ || result_.all_listed || result_.lower_bound > options_.max_size || budget_.spent() ||
           (proved() && result_.repairs.size() >= options_.top);
  }

  void raise_bound(std::size_t bound) {
    result_.lower_bound = std::max(result_.lower_bound, std::min(bound, best_size()));
  }

  void record(Changes changes) {
    if (changes.size() > std::min(best_size(), options_.max_size)) return;
    if (changes.size() < best_size()) result_.repairs.clear();
    changes = normal_form(machine_, first_new_, runs_, std::move(changes));
    if (std::find(result_.repairs.begin(), result_.repairs.end(), changes) == result_.repairs.end()) {
      result_.repairs.push_back(std::move(changes));
    }
  }

  // Looks for repairs as small as the lower bound, and raises it when there are none.
  void search_from_below(std::uint64_t effort) {
    while (effort > 0 && !settled()) {
      if (!below_ || below_size_ < result_.lower_bound) {
        below_size_ = result_.lower_bound;
        below_.emplace(machine_, first_new_, runs_, below_size_);
        raise_bound(below_->lower_bound());
      } else if (auto changes = below_->next(effort, budget_)) {
        record(std::move(*changes));
      } else if (below_->finished() && !budget_.spent()) {
        result_.all_listed = proved();
        raise_bound(below_size_ + 1);
        impossible_ = result_.lower_bound >= runs_.size() && !proved();
      }
    }
  }

  // Looks for any repair that is smaller than the best.
  void search_from_above(std::uint64_t effort) {
    if (!above_) above_.emplace(machine_, first_new_, runs_, options_.max_size);
    while (!proved()) {
      above_->tighten(best_size() - 1);
      auto changes = above_->next(effort, budget_);
      if (!changes) break;
      record(std::move(*changes));
    }
    if (above_->finished() && !budget_.spent()) rule_out_smaller();
  }

  // No repair is smaller than the best, or, if none is known, within the limit.
  void rule_out_smaller() {
    impossible_ = result_.repairs.empty() && options_.max_size == kAnySize;
    if (!impossible_) raise_bound(result_.repairs.empty() ? options_.max_size + 1 : best_size());
  }

  // Whether any machine of this size gives the runs. Without the model its states are interchangeable, which
  // makes "no" far quicker to prove.
  void search_any_machine(std::uint64_t effort) {
    const Mealy blank(machine_.state_count(), machine_.input_count());
    if (!any_) any_.emplace(blank, 1, runs_, kAnySize);
    if (some_machine_) return;
    const auto transitions = any_->next(effort, budget_);
    some_machine_ = transitions.has_value();
    if (some_machine_) record(changes_towards(machine_, changed(blank, *transitions)));
    impossible_ = !some_machine_ && any_->finished() && !budget_.spent();
  }

  void search_by_sat(std::uint64_t effort) {
    try {
      if (!formula_) formula_.emplace(machine_, runs_, budget_);
      while (!settled()) {
        auto changes = formula_->next(std::min(best_size(), options_.max_size), effort);
        if (changes) record(*changes);
        raise_bound(formula_->lower_bound());
        if (!changes) break;
      }
      if (!formula_->finished()) return;
      rule_out_smaller();
      result_.all_listed = proved();
    } catch (const OutOfBudget&) {
      formula_.reset();
      formula_fits_ = false;
    }
  }

  Mealy machine_;
  State first_new_;
  const RunTree& runs_;
  const RepairOptions& options_;
  const Budget& budget_;
  Repairs result_;
  std::optional<ChangeSearch> below_;
  std::size_t below_size_ = 0;
  std::optional<ChangeSearch> above_;
  std::optional<ChangeSearch> any_;
  std::optional<RepairFormula> formula_;
  bool some_machine_ = false;
  bool formula_fits_ = true;
  bool impossible_ = false;
};

}  // namespace

Repairs least_repairs(const Mealy& machine, const RunTree& runs, const RepairOptions& options,
                      const Budget& budget) {
  return Repairer(machine, runs, options, budget).run();
}

}  // namespace misstep
