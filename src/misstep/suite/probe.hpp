#pragma once

#include <memory>
#include <optional>

#include "misstep/suite/suite.hpp"

// Suites for a system whose outputs come from a probe of its state: a status message, in the words of
// conformance testing. The probe is one more input, which tells apart states that share no other. Its answer
// comes with the input before it, so it is never sent.

namespace misstep {

/// `machine` with a last input that changes nothing, and repeats the output with which the state was entered.
/// Nothing if there is no probe, or a state is entered with two outputs.
[[nodiscard]] std::optional<Mealy> with_probe(const Mealy& machine, const SuiteOptions& options);

/// The tests of `suite` without the input `probe`. Some may then be prefixes of others.
[[nodiscard]] std::unique_ptr<Suite> without_probe(std::unique_ptr<Suite> suite, Input probe);

}  // namespace misstep
