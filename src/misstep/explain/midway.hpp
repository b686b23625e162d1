#pragma once

#include <memory>
#include <optional>

#include "misstep/spec/specification.hpp"

namespace misstep {

/// All the states that can be reached, or nothing if there are more than `most`.
[[nodiscard]] std::optional<Word> reachable_in(StateSpace& space, std::size_t most);

/// The states in which a case may begin: the start, or `midway` all that can be reached. Throws `NoVerdict`
/// if those are too many.
[[nodiscard]] Word first_states(StateSpace& space, bool midway);

/// The space of `specification`; if cases begin `midway`, with a new start from which a silent move leads to
/// every state.
[[nodiscard]] std::unique_ptr<StateSpace> space_for_cases(const Specification& specification, bool midway);

}  // namespace misstep
