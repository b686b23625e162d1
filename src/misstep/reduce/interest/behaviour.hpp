#pragma once

#include <optional>
#include <string>

#include "misstep/base/process.hpp"

namespace misstep {

/// What a solver did, with all left out that changes from file to file while the failure stays the same.
struct Behaviour {
  Exit exit;
  /// The line that gives its answer, such as "s TRUE", "UNSAT" or "is false"; empty if there is none. A model
  /// checker says "is false" if any property is false.
  std::string verdict;
  /// What tells one crash or complaint from another: a sanitizer's finding and top frame, the text of an
  /// assertion, or else the error message with its numbers masked. Empty if it went well.
  std::string fault;

  bool operator==(const Behaviour&) const = default;

  /// Whether the answer is true or satisfiable, however it is spelled: by `verdict`, or by exit status 10
  /// or 20.
  [[nodiscard]] std::optional<bool> answer() const;
  /// For people: `signal SIGABRT and "Assertion `n > 0' failed."`
  [[nodiscard]] std::string text() const;
};

/// `run` must have ended by itself.
[[nodiscard]] Behaviour behaviour_of(const Finished& run);

}  // namespace misstep
