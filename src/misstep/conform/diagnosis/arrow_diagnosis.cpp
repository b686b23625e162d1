#include "misstep/conform/diagnosis/arrow_diagnosis.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "misstep/base/text.hpp"
#include "misstep/compare/differences.hpp"
#include "misstep/fault/defined_runs.hpp"
#include "misstep/fault/edge_mutants.hpp"
#include "misstep/fault/separate_mutants.hpp"
#include "misstep/fault/suspect_search.hpp"
#include "misstep/repair/edge_repair.hpp"

namespace misstep {
namespace {

constexpr std::size_t kSuspectsAtOnce = 20;
constexpr std::size_t kLenientSuspectsAtOnce = 200;  // tests hardly tell these apart, so they are ranked
constexpr double kUnlimitedWork = std::numeric_limits<double>::infinity();
constexpr std::size_t kTestsAtOnce = 256;
// For sets of several faults: the most, and about two seconds for each size.
constexpr Id kMostListedFaults = 3;
constexpr double kWorkForSeveralFaults = 2e8;
// The complete suite of a changed drawing may have this many inputs, or so many times those of the run's own.
// With open events a weaker suite will do, so less is spent.
constexpr double kInputsForAProof = 200'000;
constexpr double kProofOverSuite = 10;
constexpr double kOpenProofOverSuite = 3;

class ArrowDiagnoser {
 public:
  ArrowDiagnoser(const Machine& machine, const SuitePlan& plan, Oracle& oracle, const Budget& budget,
                 ArrowDiagnosis& result)
      : machine_(machine),
        table_(machine.table()),
        open_(!reachable_part(table_).complete()),
        plan_(plan),
        oracle_(oracle),
        budget_(budget),
        result_(result),
        mutants_(mutants_of(machine)),
        options_{.drawn_outputs = machine.flat().outputs.size()} {
    // A system that has ended says nothing more.
    for (const std::string_view end : {Box::kClosed, Box::kCrash}) {
      if (machine.flat().outputs.find(end) == kNone) options_.last.push_back(mutants_->output_named(end));
    }
  }

  void run(Id max_changes) {
    begin_search(false);
    if (try_faults(1) || try_repairs(1)) return;
    if (!open_ || !has_lenient_suspect()) result_.lower_bound = 2;
    if (try_sizes(2, max_changes) || (max_changes > 1 && try_repairs(max_changes)) || !open_) return;
    begin_search(true);
    (void)try_sizes(1, max_changes);
  }

 private:
  using Suspects = std::vector<SuspectSearch::Suspect>;

  void begin_search(bool lenient) {
    options_.lenient = lenient;
    search_.emplace(*mutants_, oracle_.tree(), oracle_.outputs(), options_, budget_);
    search_->add_witness(result_.failure);
  }

  bool has_lenient_suspect() {
    begin_search(true);
    std::vector<Faults> candidates = search_->candidates(1, kUnlimitedWork).value_or(std::vector<Faults>());
    const bool found = !search_->suspects(candidates, 1).empty();
    begin_search(false);
    return found;
  }

  bool try_sizes(Id least, Id most) {
    exhaustive_ = true;
    for (Id size = least; size <= std::min(most, kMostListedFaults) && exhaustive_; ++size) {
      if (try_faults(size)) return true;
      // Two faults that first show in one step are not found, and only a flat machine has no such steps.
      if (exhaustive_ && (!open_ || options_.lenient) && (size == 1 || is_flat(machine_.drawn())))
        result_.lower_bound = size + 1;
    }
    return false;
  }

  [[nodiscard]] EdgeChanges changes_of(const Faults& faults) const {
    EdgeChanges changes;
    for (const Fault& fault : faults) changes.push_back(mutants_->change(fault));
    return changes;
  }

  void show(const Suspects& suspects) {
    result_.changes.clear();
    result_.witnesses.clear();
    result_.suspects.clear();
    if (suspects.empty()) return;
    const Faults& first = suspects[0].faults;
    std::vector<Run> witnesses;
    for (std::size_t at = 0; at < first.size() && first.size() > 1; ++at) {
      Faults others = first;
      others.erase(others.begin() + static_cast<std::ptrdiff_t>(at));
      witnesses.push_back(search_->refutation(others).value_or(result_.failure));
    }
    result_.witnesses = std::move(witnesses);
    result_.changes = changes_of(first);
    for (const SuspectSearch::Suspect& suspect : suspects) {
      if (suspect.faults.size() == 1 && suspect.rank() <= suspects[0].rank())
        result_.suspects.push_back(mutants_->change(suspect.faults[0]));
    }
  }

  bool refutes(const Faults& faults, const Run& run) {
    const bool refuted = search_->fit(faults, run) == SuspectFit::kNot;
    if (refuted) search_->add_witness(run);
    return refuted;
  }

  // Returns whether that has refuted one.
  bool tell_apart(const Suspects& suspects) {
    const Faults& first = suspects[0].faults;
    std::vector<Run> asked;
    for (auto rival = suspects.begin() + 1; rival != suspects.end(); ++rival) {
      budget_.progress([&] { return "telling " + counted(suspects.size(), "suspect") + " apart"; });
      const auto refutes_rival = [&](const Run& run) {
        return search_->fit(rival->faults, run) == SuspectFit::kNot;
      };
      if (std::ranges::any_of(asked, refutes_rival)) continue;
      const std::optional<Word> word = separate_mutants(*mutants_, first, rival->faults, table_, budget_);
      if (!word) continue;
      const Run run = oracle_.ask(*word);
      if (refutes(first, run)) return true;
      if (refutes(rival->faults, run)) asked.push_back(run);
    }
    return !asked.empty();
  }

  // Tries the shortest word on which `guess` differs from the drawing. Returns whether that refutes it.
  bool shorten(const Faults& guess) {
    const std::optional<Word> word = separate_mutants(*mutants_, {}, guess, table_, budget_);
    if (!word) return false;
    if (std::optional<Run> run = oracle_.differs(table_, *word);
        run && run->inputs.size() < result_.failure.inputs.size())
      result_.failure = std::move(*run);
    return refutes(guess, oracle_.ask(*word));
  }

  // A word for each way in which the guess first departs from the model. The report lists those in the tree.
  [[nodiscard]] std::vector<Word> departures(const DefinedRuns& runs) const {
    const Names& inputs = machine_.flat().inputs;
    std::vector<Word> tests;
    for (const Difference& difference :
         list_differences(std::array{table_, runs.table()}, inputs, mutants_->outputs(), budget_).found) {
      Word& test = tests.emplace_back();
      for (const std::string& name : difference.witness) test.push_back(inputs.find(name));
    }
    return tests;
  }

  // The outputs that `runs` gives for sure, as the oracle numbers them, and the inputs that it defines.
  [[nodiscard]] Query query_for(const DefinedRuns& runs, WordView test) const {
    Query query;
    State state = runs.table().initial();
    for (const Input input : test) {
      const Mealy::Move& move = runs.table().move(state, input);
      if (!move.defined()) break;
      if (query.expected.size() == query.inputs.size() && !runs.is_open(state, input))
        query.expected.push_back(oracle_.pool().output_named(mutants_->outputs()[move.output]));
      query.inputs.push_back(input);
      state = move.to;
    }
    return query;
  }

  bool fails_any(const Faults& guess, std::vector<Query> queries) {
    const auto unsure = std::stable_partition(queries.begin(), queries.end(), [](const Query& query) {
      return query.expected.size() == query.inputs.size();
    });
    if (const std::optional<Run> surprise = oracle_.first_surprise({queries.begin(), unsure})) {
      oracle_.record(surprise->inputs, surprise->outputs);
      search_->add_witness(*surprise);
      return true;
    }
    oracle_.ask_all({unsure, queries.end()});
    return std::any_of(unsure, queries.end(),
                       [&](const Query& query) { return refutes(guess, oracle_.ask(query.inputs)); });
  }

  bool passes(const DefinedRuns& runs, const Suite& suite) {
    std::vector<Query> batch;
    std::uint64_t passed = 0;
    return suite.for_each([&](WordView test) {
      budget_.check();
      batch.push_back(query_for(runs, test));
      if (batch.size() < std::min<std::uint64_t>(kTestsAtOnce, oracle_.pool().size() + passed)) return true;
      budget_.progress([&] { return "checking a diagnosis: " + counted(passed, "test") + " passed"; });
      passed += batch.size();
      return !fails_any(runs.faults(), std::exchange(batch, {}));
    }) && !fails_any(runs.faults(), std::move(batch));
  }

  // Puts `guess` to every test. If it stands, records what that proves.
  bool stands(const Faults& guess) {
    if (shorten(guess)) return false;
    const DefinedRuns runs(*mutants_, guess, table_, budget_, [&](const Mutants::Step& step) {
      return (step.open && options_.lenient) || std::ranges::count(options_.last, step.output) > 0;
    });
    if (std::ranges::any_of(departures(runs),
                            [&](const Word& test) { return refutes(guess, oracle_.ask(test)); }))
      return false;
    const double planned = plan_.suite->estimate().inputs;
    const double most =
        open_ ? kOpenProofOverSuite * planned : std::max(kInputsForAProof, kProofOverSuite * planned);
    const SuitePlan own = plan_suite_like(runs, plan_, most, budget_);
    // The run's own suite refutes a guess sooner than a far larger one, and adds to a weaker one.
    const bool replaces_plan =
        own.claim.kind == ClaimKind::kComplete && own.suite->estimate().inputs < 2 * planned;
    if (!replaces_plan && !passes(runs, *plan_.suite)) return false;
    if (!passes(runs, *own.suite) || search_->fit(guess) == SuspectFit::kNot) return false;
    if (options_.lenient) return true;
    result_.passed = own.claim;
    result_.proved =
        own.claim.kind >= (open_ ? std::min(plan_.claim.kind, ClaimKind::kOneArrow) : plan_.claim.kind);
    result_.shortest = result_.proved && runs.way_to_open_step() >= result_.failure.inputs.size();
    return true;
  }

  bool try_faults(Id size) {
    budget_.progress([&] { return "looking for " + counted(size, "wrong arrow"); });
    std::optional<std::vector<Faults>> candidates =
        search_->candidates(size, size == 1 ? kUnlimitedWork : kWorkForSeveralFaults);
    exhaustive_ = candidates.has_value();
    for (std::set<Faults> standing; candidates;) {
      if (!result_.passed) show({});
      Suspects suspects =
          search_->suspects(*candidates, options_.lenient ? kLenientSuspectsAtOnce : kSuspectsAtOnce);
      if (suspects.empty()) break;
      // The tests of a guess that stands may have changed the ranks.
      const auto best = std::ranges::find_if(suspects, [&](const auto& suspect) {
        return standing.contains(suspect.faults) && (result_.passed || suspect.rank() == suspects[0].rank());
      });
      const bool done = best != suspects.end();
      if (done) std::rotate(suspects.begin(), best, best + 1);
      show(suspects);
      if (done) return true;
      if (!options_.lenient && tell_apart(suspects)) continue;
      if (stands(suspects[0].faults)) {
        standing.insert(suspects[0].faults);
      } else {
        std::erase(*candidates, suspects[0].faults);
      }
    }
    return false;
  }

  // The failure, and about this many steps from all over the tree.
  [[nodiscard]] std::vector<Run> sample_runs() const {
    constexpr std::size_t kSteps = 3000;
    const RunTree& tree = oracle_.tree();
    std::vector<Run> runs = {result_.failure};
    const std::size_t stride = 1 + tree.size() / (kSteps / 4);
    std::size_t leaves = 0;
    std::size_t steps = 0;
    for (RunTree::Node node = 1; node < tree.size() && steps < kSteps; ++node) {
      if (tree.is_leaf(node) && leaves++ % stride == 0)
        steps += runs.emplace_back(tree.run_to(node)).inputs.size();
    }
    return runs;
  }

  // Edges with variables or a stack can change in too many ways to list, so a solver proposes those.
  bool try_repairs(Id most) {
    auto* const edges = dynamic_cast<EdgeMutants*>(mutants_.get());
    if (edges == nullptr || machine_.is_as_drawn() || !machine_.drawn().has_outputs() ||
        machine_.options().observe != Observe::kOutputs || machine_.options().undrawn != Undrawn::kOpen)
      return false;
    const Budget half = budget_.at_most(budget_.seconds_left() / 2);
    Model model = machine_.drawn();
    std::vector<Run> runs = sample_runs();
    for (RepairOptions repair{.max_size = most};;) {
      model.outputs = oracle_.outputs();
      const RepairsOf<EdgeChange> found = least_edge_repairs({model, runs}, repair, half);
      if (!found.optimal()) return false;
      repair.lower_bound = found.lower_bound;
      Faults guess;
      for (const EdgeChange& change : found.repairs[0]) guess.push_back(edges->fault(change));
      if (search_->fit(guess) != SuspectFit::kNot && stands(guess)) {
        show({{guess}});
        if (!open_) result_.lower_bound = static_cast<Id>(guess.size());
        return true;
      }
      std::optional<Run> refutation = search_->refutation(guess);
      if (!refutation || std::ranges::count(runs, *refutation) > 0) return false;
      runs.push_back(std::move(*refutation));
    }
  }

  const Machine& machine_;
  const Mealy& table_;
  bool open_;
  const SuitePlan& plan_;
  Oracle& oracle_;
  const Budget& budget_;
  ArrowDiagnosis& result_;
  std::unique_ptr<Mutants> mutants_;
  SuspectSearch::Options options_;
  std::optional<SuspectSearch> search_;
  bool exhaustive_ = true;
};

}  // namespace

ArrowDiagnosis diagnose_arrows(const Machine& machine, const SuitePlan& plan, Oracle& oracle,
                               const Run& failure, Id max_changes, const Budget& budget) {
  ArrowDiagnosis result{.failure = failure};
  try {
    ArrowDiagnoser(machine, plan, oracle, budget, result).run(max_changes);
  } catch (const OutOfBudget& error) {
    result.stopped = error.what();
    // The others may have been refuted since they were listed.
    result.suspects.resize(std::min<std::size_t>(result.suspects.size(), 1));
  }
  return result;
}

}  // namespace misstep
