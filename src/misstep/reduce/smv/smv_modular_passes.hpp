#pragma once

#include <optional>

#include "misstep/formats/nusmv/smv.hpp"
#include "misstep/reduce/pass.hpp"

// Moves on an SMV model with modules or arrays. Each keeps it well formed, by `mended`.

namespace misstep::smv {

/// That of its modules and their headings. The elements of arrays count as variables.
[[nodiscard]] Weight program_weight(const Program& program);

/// Drops modules, with their instances.
[[nodiscard]] Pass<Program> drop_modules();
/// Drops instances and ISA.
[[nodiscard]] Pass<Program> drop_instances();
/// Drops variables, arrays, defines and parameters. Their uses become high or low constants.
[[nodiscard]] Pass<Program> drop_declarations(bool high);
/// Makes plain instances of processes.
[[nodiscard]] Pass<Program> drop_processes();
/// Takes half the elements, or one, from either end of an array that has only constant indices.
[[nodiscard]] Pass<Program> narrow_arrays();
/// Renames modules, and the parts of all other names, a, b, c…
[[nodiscard]] Pass<Program> shorten_components();
/// A move on flat models, applied within the text of each module.
[[nodiscard]] Pass<Program> in_each_module(const Pass<Module>& pass);

/// The same model as one module, with a variable for each element in use of an array that has only constant
/// indices. Nothing if it has processes.
[[nodiscard]] std::optional<Program> flattened(const Program& program);

}  // namespace misstep::smv
