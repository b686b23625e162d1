#pragma once

#include <optional>

#include "misstep/explain/edit_search.hpp"
#include "misstep/explain/inquiry.hpp"

namespace misstep {

/// An inquiry as a search sees it under prices for single events. A search has one number for all the events
/// that the specification does not name; here those with a price get numbers of their own.
class Pricing {
 public:
  /// `inquiry` must outlive this. Throws `UsageError` if a price is for no event of it.
  Pricing(const Inquiry& inquiry, EditRules rules);

  [[nodiscard]] const Specification& specification() const {
    return widened_ ? *widened_ : inquiry_.specification();
  }
  /// With `event_prices` set.
  [[nodiscard]] const EditRules& rules() const { return rules_; }

  /// As `Inquiry::searched`.
  [[nodiscard]] WordView searched(const Log::Case& of, Word& copy) const;
  /// The number in `Inquiry::events` of an event that a search brings in.
  [[nodiscard]] Id original(Id searched) const;
  /// How many times dearer than usual that edit of one of `Inquiry::events` is.
  [[nodiscard]] double weight(EditOp op, Id event) const;

 private:
  const Inquiry& inquiry_;
  EditRules rules_;
  Id named_;    // the events that the specification names
  Word apart_;  // the priced ones of the others, in the order of their new numbers
  Word as_searched_;
  std::optional<Specification> widened_;  // a formula, with those as events that it could name
};

}  // namespace misstep
