#pragma once

#include <optional>
#include <vector>

#include "misstep/explain/inquiry.hpp"
#include "misstep/explain/legal.hpp"
#include "misstep/explain/silent_steps.hpp"

namespace misstep {

struct ExplainOptions {
  EditRules rules;
  std::size_t top = 1;
  std::uint64_t max_work = SearchOptions::kDefaultWork;
  LegalTest legal;  ///< may be empty; with several `jobs` it is called from as many threads
  std::size_t max_candidates = 1000;
  unsigned jobs = 1;
  /// Bounds on the number of cases that conform. Without either, all must.
  std::optional<std::uint64_t> at_least;
  std::optional<std::uint64_t> at_most;
  bool show_silent = false;  ///< whether to find `Variant::runs`
  /// Whether a log may pass although it lacks an event and has one of nearly that name.
  bool allow_absent = false;
};

enum class Conformance { kConforms, kDeviates, kUndecided };

/// The answer for all the cases that hold one sequence of events. Its edits count all of a case's events,
/// also skipped ones, and are numbered as in `Inquiry::events`.
struct Variant : Explained {
  Id first_case = 0;
  Id cases = 0;
  /// For a formula: by explanation and edit, the conjuncts that would be broken without it.
  std::vector<std::vector<Word>> serves;
  /// Under `show_silent`: by explanation, a run that shows the corrected trace. Empty if none was found in
  /// time.
  std::vector<std::vector<NamedStep>> runs;

  [[nodiscard]] Conformance conformance() const;
  /// The cost of the cheapest explanation found.
  [[nodiscard]] std::optional<std::uint64_t> distance() const;
};

struct ExplainedCases {
  std::vector<Variant> variants;
  std::vector<Id> variant_of;  ///< by case

  Conformance verdict = Conformance::kConforms;  ///< of the log, under the bounds of the options
  std::optional<std::uint64_t> distance = 0;     ///< the sum, if every case has one
  bool optimal = true;
  std::uint64_t lower_bound = 0;
  std::uint64_t conforming = 0;
  std::uint64_t undecided = 0;
  /// The share of steps that needed no edit, where a step is an event of the log or an inserted one. A case
  /// without an explanation has no such step. An event whose price is five times the usual one counts five
  /// times.
  double fitness = 1;
  /// If fewer than `at_least` cases conform: the cheapest that would make up the number, if there are enough.
  std::vector<Id> cheapest_to_mend;
};

/// Explains every case, each distinct sequence of events once. A proved distance does not depend on
/// `jobs`. For cases held in memory: `explain_cases(Inquiry(specification, make_log(cases)), {})`.
[[nodiscard]] ExplainedCases explain_cases(const Inquiry& inquiry, const ExplainOptions& options,
                                           const Budget& budget = Budget());

/// Throws `UsageError` unless some edit is allowed, and all prices and counts are in range.
void check_options(const ExplainOptions& options);

/// Throws `InputError` if `specification` is a net on which no case could end, whatever the log. Cases that
/// are a `prefix` need no final marking.
void check_can_end(const Specification& specification, bool prefix, const Budget& budget);

}  // namespace misstep
