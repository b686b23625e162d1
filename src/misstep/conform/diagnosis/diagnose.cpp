#include "misstep/conform/diagnosis/diagnose.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"
#include "misstep/conform/diagnosis/single_changes.hpp"
#include "misstep/conform/edge_diagnosis.hpp"
#include "misstep/identify/pairs.hpp"
#include "misstep/repair/repair.hpp"
#include "misstep/suite/probe.hpp"

// GCC 12 reports this in the destructor of a vector of vectors, once it is inlined.
#pragma GCC diagnostic ignored "-Wfree-nonheap-object"

namespace misstep {
namespace {

// `machine` with one output for "defined" and another for "open", so that words separate what it defines.
Mealy domain_of(const Mealy& machine) {
  Mealy domain(machine.state_count() + 1, machine.input_count());
  const State open = machine.state_count();
  domain.set_initial(machine.initial());
  for (State state = 0; state <= open; ++state) {
    for (Input input = 0; input < machine.input_count(); ++input) {
      const bool defined = state != open && machine.move(state, input).defined();
      domain.set(state, input,
                 defined ? Mealy::Move{0, machine.move(state, input).to} : Mealy::Move{1, open});
    }
  }
  return domain;
}

class Diagnoser {
 public:
  Diagnoser(const Mealy& model, Oracle& oracle, const DiagnosisOptions& options, const Budget& budget,
            Failure& failure, Diagnosis& diagnosis)
      : oracle_(oracle),
        model_(model),
        options_(options),
        budget_(budget),
        failure_(failure),
        diagnosis_(diagnosis),
        suspects_(diagnosis.suspects) {}

  void run() {
    if (try_drawn_edges(1)) return;
    suspects_ = single_changes(model_, {failure_.inputs, failure_.observed}, oracle_.tree(), budget_);
    diagnosis_.lower_bound = 1;
    if (options_.passed_tests) {
      options_.passed_tests([this](WordView test) {
        keep_those_that_allow({{test.begin(), test.end()}, model_.run(test)});
        return !suspects_.empty();
      });
    }
    std::stable_partition(suspects_.begin(), suspects_.end(),
                          [this](const Change& change) { return fits_probe(change); });
    if (!try_single_changes() && !try_drawn_edges(options_.max_changes)) try_several_changes();
  }

 private:
  [[nodiscard]] WordView sendable(WordView word) const { return word.first(model_.run(word).size()); }

  [[nodiscard]] Mealy with(const Change& change) const { return changed(model_, {&change, 1}); }

  [[nodiscard]] std::optional<Word> separating(const Mealy& a, const Mealy& b) const {
    return shortest_separating(a, a.initial(), b, b.initial(), budget_);
  }

  // Under a probe, a transition's output names its target.
  [[nodiscard]] bool fits_probe(const Change& change) const {
    return options_.suite.probe_at_start == kNone || with_probe(with(change), options_.suite);
  }

  void keep_those_that_allow(const Run& run) {
    std::erase_if(suspects_, [&](const Change& change) { return !allows(model_, change, run); });
  }

  // Each test refutes the first suspect or its rival. Suspects that no test can tell from the first stay.
  void tell_apart() {
    for (std::size_t rival = 1; rival < suspects_.size();) {
      budget_.progress([&] { return "telling " + counted(suspects_.size(), "suspect") + " apart"; });
      const Change first = suspects_[0];
      const std::optional<Word> word = separating(with(first), with(suspects_[rival]));
      if (!word || sendable(*word).size() < word->size()) {
        ++rival;
        continue;
      }
      const Run run = oracle_.ask(*word);
      const auto allowed = [&](const Change& change) { return allows(model_, change, run); };
      rival = allowed(first) ? std::count_if(suspects_.begin(),
                                             suspects_.begin() + static_cast<std::ptrdiff_t>(rival), allowed)
                             : 1;
      keep_those_that_allow(run);
    }
  }

  // Tries the shortest input on which `guess` and the model differ. Returns a run that refutes `guess`.
  std::optional<Run> shorten(const Mealy& guess) {
    const std::optional<Word> word = separating(model_, guess);
    if (!word) return std::nullopt;
    std::optional<Run> refutation = oracle_.differs(guess, *word);
    if (!refutation && word->size() < failure_.inputs.size()) {
      failure_ = failure_of(model_, {*word, guess.run(*word)}, Failure::Length::kShrunk);
    }
    return refutation;
  }

  // A shortest word that just one of the model and `guess` defines.
  [[nodiscard]] std::optional<Word> beyond_either(const Mealy& guess) const {
    if (guess.complete() && model_.complete()) return std::nullopt;
    return separating(domain_of(model_), domain_of(guess));
  }

  // Runs the suite of `guess`, as far as the model defines its tests. Returns a run that refutes `guess`.
  std::optional<Run> run_own_suite(const Mealy& guess) {
    const std::unique_ptr<Suite> suite = make_suite(guess, options_.suite, budget_);
    std::optional<Run> refutation;
    std::uint64_t passed = 0;
    suite->for_each([&](WordView test) {
      budget_.check();
      refutation = oracle_.differs(guess, sendable(test));
      budget_.progress([&] { return "checking a diagnosis: " + counted(passed, "test") + " passed"; });
      ++passed;
      return !refutation;
    });
    return refutation;
  }

  // Puts `guess` to every test. If it stands, records what that proves.
  std::optional<Run> refute(const Mealy& guess) {
    if (std::optional<Run> refutation = shorten(guess)) return refutation;
    if (std::optional<Run> refutation = run_own_suite(guess)) return refutation;
    if (beyond_either(guess)) {
      diagnosis_.stopped =
          "the changed model's suite needs inputs that this model leaves open, and those are never sent";
    } else {
      diagnosis_.proved_for_states = state_bound(guess, options_.suite);
      failure_.length = Failure::Length::kShortest;
    }
    return std::nullopt;
  }

  // One wrong edge of a machine with variables is many wrong transitions of its expansion. But a wrong guard
  // is no change to an edge, so half the time is kept for the expansion.
  bool try_drawn_edges(Id most) {
    if (!options_.drawn) return false;
    DiagnosisOptions options = options_;
    options.max_changes = most;
    const auto refuter = [this](const Mealy& guess) {
      const std::optional<Word> open = beyond_either(guess);
      return open && model_.after(*open) != kNone ? oracle_.ask(*open) : refute(guess);
    };
    std::optional<EdgeChanges> changes =
        diagnose_edges(model_, oracle_, options, {failure_.inputs, failure_.observed}, refuter,
                       budget_.at_most(budget_.seconds_left() / 2));
    if (!changes) return false;
    diagnosis_.lower_bound = static_cast<Id>(changes->size());
    diagnosis_.drawn = options_.drawn;
    diagnosis_.drawn_changes = std::move(*changes);
    return true;
  }

  bool try_single_changes() {
    for (tell_apart(); !suspects_.empty(); tell_apart()) {
      const std::optional<Run> refutation = refute(with(suspects_[0]));
      if (!refutation) {
        diagnosis_.changes = {suspects_[0]};
        if (fits_probe(suspects_[0]))
          std::erase_if(suspects_, [this](const Change& change) { return !fits_probe(change); });
        return true;
      }
      keep_those_that_allow(*refutation);
    }
    return false;
  }

  // Sets `changes` to a least repair for the evidence so far, or says why there is none.
  bool propose() {
    budget_.progress([&] { return fmt::format("looking for {} or more changes", diagnosis_.lower_bound); });
    diagnosis_.changes.clear();
    const RepairOptions options{.add_states = options_.suite.extra_states,
                                .lower_bound = diagnosis_.lower_bound,
                                .max_size = options_.max_changes};
    const Repairs found = least_repairs(model_, oracle_.tree(), options, budget_);
    diagnosis_.lower_bound = std::max(diagnosis_.lower_bound, static_cast<Id>(found.lower_bound));
    if (found.optimal()) {
      diagnosis_.changes = found.repairs[0];
    } else if (found.verdict == Repairs::Verdict::kImpossible) {
      diagnosis_.stopped = fmt::format("the system has more than {}",
                                       counted(model_.state_count() + options.add_states, "state"));
    } else if (found.verdict == Repairs::Verdict::kTooLarge) {
      diagnosis_.stopped =
          fmt::format("it would take more than {} (--max-changes)", counted(options_.max_changes, "change"));
    } else {
      throw OutOfBudget(budget_.reason());
    }
    return found.optimal();
  }

  void try_several_changes() {
    diagnosis_.lower_bound = 2;
    while (propose()) {
      const Mealy guess = changed(model_, diagnosis_.changes);
      // A new state has only the transitions that were seen. The system is asked for the others.
      const std::optional<Word> open = beyond_either(guess);
      if (open && model_.after(*open) != kNone) {
        oracle_.ask(*open);
      } else if (!refute(guess)) {
        return;
      }
    }
  }

  Oracle& oracle_;
  const Mealy& model_;
  const DiagnosisOptions& options_;
  const Budget& budget_;
  Failure& failure_;
  Diagnosis& diagnosis_;
  std::vector<Change>& suspects_;
};

}  // namespace

void diagnose(const Mealy& model, Oracle& oracle, const DiagnosisOptions& options, const Budget& budget,
              Failure& failure, Diagnosis& diagnosis) {
  Diagnoser(model, oracle, options, budget, failure, diagnosis).run();
}

Failure failure_of(const Mealy& model, const Run& run, Failure::Length length) {
  return {.inputs = run.inputs, .expected = model.run(run.inputs), .observed = run.outputs, .length = length};
}

}  // namespace misstep
