#pragma once

#include "misstep/explain/cases.hpp"

namespace misstep {

/// One kind of edit in the cheapest explanations of a log. Events are numbered as in `Inquiry::events`.
struct Deviation {
  EditOp op = EditOp::kInsert;
  Id event = kNone;  ///< as in `Edit`
  /// For a substitution the event that was found; otherwise the one before the edit, or `kNone` at the start.
  Id context = kNone;
  std::uint64_t cases = 0;
  std::uint64_t times = 0;
  std::uint32_t line = 0;  ///< of an example
};

/// The `Deviation::context` of an edit to a case.
[[nodiscard]] Id context_of(const Inquiry& inquiry, const Log::Case& of, const Edit& edit);

/// Those in the most cases first.
[[nodiscard]] std::vector<Deviation> recurring_deviations(const Inquiry& inquiry,
                                                          const ExplainedCases& result);

/// Finds what a specification allowed at the places of edits.
class Expectations {
 public:
  Expectations(const Inquiry& inquiry, bool midway);
  Expectations(const Expectations&) = delete;
  Expectations& operator=(const Expectations&) = delete;
  ~Expectations();

  struct Expected {
    Word events;
    bool end = false;  ///< the case could also have ended there
  };
  /// For each of `edits`, which begin an explanation of the case, once those before it are made. The list
  /// ends early if the space is too large to tell.
  [[nodiscard]] std::vector<Expected> at(const Log::Case& of, std::span<const Edit> edits,
                                         const Budget& budget);

 private:
  struct Walker;
  const Inquiry& inquiry_;
  std::unique_ptr<Walker> walker_;
};

}  // namespace misstep
