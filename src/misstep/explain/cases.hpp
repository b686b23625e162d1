#pragma once

#include <optional>
#include <vector>

#include "misstep/explain/inquiry.hpp"
#include "misstep/explain/legal.hpp"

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
};

enum class Conformance { kConforms, kDeviates, kUndecided };

/// The answer for all the cases that hold one sequence of events. Its edits count all of a case's events,
/// also skipped ones, and are numbered as in `Inquiry::events`.
struct Variant : Explained {
  Id first_case = 0;
  Id cases = 0;
  /// For a formula: by explanation and edit, the conjuncts that would be broken without it.
  std::vector<std::vector<Word>> serves;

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
  /// If fewer than `at_least` cases conform: the cheapest that would make up the number, if there are enough.
  std::vector<Id> cheapest_to_mend;
};

/// Explains every case, each distinct sequence of events once. A proved distance does not depend on
/// `jobs`. For cases held in memory: `explain_cases(Inquiry(specification, make_log(cases)), {})`.
[[nodiscard]] ExplainedCases explain_cases(const Inquiry& inquiry, const ExplainOptions& options,
                                           const Budget& budget = Budget());

/// Throws `UsageError` unless some edit is allowed, and all prices and counts are in range.
void check_options(const ExplainOptions& options);

}  // namespace misstep
