#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "misstep/fault/claim.hpp"

namespace misstep {

/// What a pass shows, in one sentence.
[[nodiscard]] std::string claim_sentence(const Claim& claim);
/// Sentences on what it assumes and leaves out, and on how to ask for more. There may be none.
[[nodiscard]] std::vector<std::string> claim_limits(const Claim& claim);
/// What its suite does, to follow "which": "is complete for up to 4 states".
[[nodiscard]] std::string claim_phrase(const Claim& claim);

/// `claim_kind` and `untried_pairs`; and where the claim has them, `state_bound`, `arrows`, `faults` and
/// `max_inputs`.
[[nodiscard]] nlohmann::ordered_json claim_json(const Claim& claim);

}  // namespace misstep
