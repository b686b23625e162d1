#pragma once

#include <string>

#include "misstep/reduce/pass.hpp"

// Moves on any bytes. Each takes linear time, and leaves what it does not remove as it was.

namespace misstep {

[[nodiscard]] std::size_t count_lines(std::string_view text);

[[nodiscard]] Pass<std::string> drop_lines();
/// Drops what stands between white space: in a trace, whole events.
[[nodiscard]] Pass<std::string> drop_words();
/// Drops names, numbers and other single characters.
[[nodiscard]] Pass<std::string> drop_tokens();
/// Drops `length` tokens in a row, from any position: an operator with its operand, say.
[[nodiscard]] Pass<std::string> drop_token_runs(std::size_t length);
/// Drops whole elements from inside `depth` pairs of brackets. An element ends in `,` or `;`, or in a closing
/// bracket before a line end or an opening one: a function, a statement, a member of a list, an S-expression.
[[nodiscard]] Pass<std::string> drop_elements(std::size_t depth);
/// Drops levels from the deepest nest of brackets: an inner pair takes the place of an outer one.
[[nodiscard]] Pass<std::string> drop_levels();
/// Drops a pair of brackets with its contents, the contents alone, or the brackets alone. Outer pairs come
/// first.
[[nodiscard]] Pass<std::string> drop_brackets();

/// In JSON lines that are runs, drops an input together with its output.
[[nodiscard]] Pass<std::string> drop_steps();
/// In JSON lines that are objects, drops members. A run keeps its inputs.
[[nodiscard]] Pass<std::string> drop_members();

}  // namespace misstep
