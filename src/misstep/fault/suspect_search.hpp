#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/fault/mutants.hpp"
#include "misstep/model/run_tree.hpp"

namespace misstep {

/// How well a mutant accounts for some runs, the best first.
enum class SuspectFit : std::uint8_t {
  kExact,      ///< it gives each output by an arrow, or as the drawing says of undrawn events
  kRefusing,   ///< on open events it stays, and is silent or gives answers that no arrow does
  kBorrowing,  ///< on open events it stays, and always gives one answer, which some arrow gives too
  kNot,
};

/// Finds the sets of faults with which a drawing gives all the runs of a tree.
///
/// Some fault must bear on a step of each run that the drawing gets wrong. So it branches on the faults of
/// one such run, reads wrong outputs off it, and holds each candidate against the runs that have refuted
/// others.
class SuspectSearch {
 public:
  struct Options {
    Id drawn_outputs = 0;   ///< so many of the mutants' outputs are the drawing's
    Word last;              ///< what comes after one of these outputs of the mutants says nothing
    bool refusals = false;  ///< where no arrow is taken, any output beyond the drawing's will do
    bool lenient = false;   ///< from an open event on, a mutant may do anything; none lacks an arrow
  };

  struct Suspect {
    Faults faults;
    SuspectFit fit =
        SuspectFit::kExact;  ///< to lack an arrow is to refuse its event, so that counts as exact
    Id unexplained = 0;      ///< the steps of the tree of which it says nothing, if it is lenient
    int size = 0;            ///< grows with the parts that change

    /// Lower for the likelier.
    [[nodiscard]] auto rank() const { return std::tuple(fit, size, unexplained); }
  };

  /// The references must outlive this. `seen` and its `outputs` may grow meanwhile.
  SuspectSearch(Mutants& mutants, const RunTree& seen, const Names& outputs, const Options& options,
                const Budget& budget);

  /// The sets of `size` faults that may fit, the likeliest first: all that do, unless a part of one fits
  /// alone. Nothing if that takes more than `most_work`. Throws `OutOfBudget`.
  [[nodiscard]] std::optional<std::vector<Faults>> candidates(std::size_t size, double most_work);
  /// Up to `most` of `candidates` that fit the whole tree, the likeliest first. Drops those that it refutes.
  [[nodiscard]] std::vector<Suspect> suspects(std::vector<Faults>& candidates, std::size_t most);

  /// Makes sure that the search may branch on this run of the tree.
  void add_witness(const Run& run) { witnesses_.push_back(with_own_numbers(run)); }
  /// A short run of the tree whose last output `faults` do not give, if one run refutes them.
  [[nodiscard]] std::optional<Run> refutation(FaultView faults);

  [[nodiscard]] SuspectFit fit(FaultView faults);
  /// For one run, with the tree's outputs.
  [[nodiscard]] SuspectFit fit(FaultView faults, const Run& run);

 private:
  // What a mutant must answer on open events to give the runs so far.
  struct OpenAnswers {
    Output first = kNone;
    bool mixed = false;
    SuspectFit fit = SuspectFit::kExact;
  };

  // A mutant along a run, up to and with the first step that it gets wrong.
  struct Trace {
    Word configurations;  // before each step
    std::vector<Mutants::Step> steps;
  };

  [[nodiscard]] Output own_number(Output output);
  [[nodiscard]] Run with_own_numbers(Run run);
  /// Gives `kNone` if the run says no more.
  [[nodiscard]] Id follow(const Mutants::Step& step, Output seen, OpenAnswers& answers) const;
  [[nodiscard]] SuspectFit replay(FaultView faults, const Run& run, Trace* trace = nullptr);
  [[nodiscard]] SuspectFit fit_of_witnesses(FaultView faults);
  [[nodiscard]] Faults faults_on(const Faults& base, const Run& run, const Trace& trace, const Word* only);
  void extend(const Faults& base, std::size_t more);
  void try_with(const Faults& base, const Fault& fault, const Run& run, const Trace& before,
                std::size_t more);
  [[nodiscard]] Suspect suspect(Faults faults, SuspectFit fit) const;

  Mutants& mutants_;
  const RunTree& seen_;
  const Names& outputs_;
  Options options_;
  const Budget& budget_;
  Word own_numbers_;
  std::deque<Run> witnesses_;  // with the mutants' outputs: a sample, and the runs that refuted a candidate
  Word configurations_;        // by node
  double work_limit_ = 0;
  std::set<Faults> tried_;
  std::vector<Suspect> found_;
};

}  // namespace misstep
