#pragma once

#include <optional>

#include "misstep/formats/nusmv/smv.hpp"

namespace misstep::smv {

/// Makes `edited`, a changed copy of the well-formed `original`, well formed again. A reference that no
/// longer names anything becomes a constant of the type that it had, a high one or a low one. Where there is
/// none, its statement goes, or the parameter that it is the argument of. So does a module that has lost its
/// last instance. Nothing if the edit left another kind of fault.
///
/// Each round of such changes flattens the program once.
[[nodiscard]] std::optional<Program> mended(const Program& original, Program edited, bool high = false);

/// Takes the parameter at `position` from `module`, and its argument from each instance.
void drop_parameter(Program& program, const std::string& module, std::size_t position);

}  // namespace misstep::smv
