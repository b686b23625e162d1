#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "misstep/explain/subsets.hpp"
#include "misstep/spec/buchi.hpp"
#include "misstep/spec/specification.hpp"

namespace misstep {

/// Follows the steps of a box through one rule of a property.
class Monitor {
 public:
  /// The events of a step, in order. Usually one; `kNone` is an event that the rule never allows.
  using Reading = std::function<Word(Input input, std::string_view output)>;

  /// `space` holds the finite runs that are right so far. `breaches`, if not null, accepts the infinite runs
  /// that are wrong, and has the same events.
  Monitor(std::string rule, std::unique_ptr<StateSpace> space, std::unique_ptr<Buchi> breaches,
          Reading reading, const Budget& budget)
      : rule_(std::move(rule)),
        space_(std::move(space)),
        subsets_(*space_),
        breaches_(std::move(breaches)),
        reading_(std::move(reading)),
        budget_(budget) {}

  [[nodiscard]] const std::string& rule() const { return rule_; }
  [[nodiscard]] const Buchi* breaches() const { return breaches_.get(); }
  [[nodiscard]] Word events(Input input, std::string_view output) const { return reading_(input, output); }

  [[nodiscard]] State start() { return subsets_.start(); }
  /// The state after `events`, or `kNone` if nothing that follows can mend the run.
  [[nodiscard]] State after(State state, WordView events);
  [[nodiscard]] std::size_t bytes() const { return subsets_.bytes(); }

 private:
  std::string rule_;
  std::unique_ptr<StateSpace> space_;
  Subsets subsets_;
  std::unique_ptr<Buchi> breaches_;
  Reading reading_;
  Budget budget_;
};

/// A specification as it applies to the runs of a box.
struct Property {
  /// A run is right if all of them find it so. A formula has one for each conjunct.
  std::vector<std::unique_ptr<Monitor>> monitors;
  Names outputs;     ///< those that it names
  Names bare_names;  ///< of those, the ones that it does not pair with an input
};

/// Without a `match` in `specification`, its names decide: see docs/check.md. With `ignore_unknown`, an event
/// that an automaton or net never names is skipped. `specification` and `inputs` must outlive the result.
[[nodiscard]] Property make_property(Specification& specification, const Names& inputs, bool ignore_unknown,
                                     const Budget& budget);

}  // namespace misstep
