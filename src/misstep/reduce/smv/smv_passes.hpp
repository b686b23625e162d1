#pragma once

#include "misstep/formats/nusmv/smv.hpp"
#include "misstep/reduce/pass.hpp"

// Moves on a flat SMV model. Each keeps it well formed and in its dialect, and simplifies what it touches.

namespace misstep::smv {

/// Tokens of the printed file, but for brackets and headings; then variables; the length of names; and nodes.
[[nodiscard]] Weight weight(const Module& module);

/// a to z, then a1 to z1, and so on. None is a keyword.
[[nodiscard]] std::string short_name(std::size_t number);

enum class Fixed {
  kLow,   ///< false, or the first value of the type
  kHigh,  ///< true, or the last value
  kMixed  ///< the initial value where that is a constant, and otherwise low and high in turn
};

/// Drops assignments, constraints and properties.
[[nodiscard]] Pass<Module> drop_statements();
/// Drops declarations of constants that are not used.
[[nodiscard]] Pass<Module> drop_constants();
[[nodiscard]] Pass<Module> fix_variables(Fixed value);
[[nodiscard]] Pass<Module> fix_defines(bool value);
/// Inlines defines and `x := e`. From a chunk of several, only those that are used at most once.
[[nodiscard]] Pass<Module> inline_defines();
/// Replaces a variable by another of its kind and type, or by the negation of that. They are declared at most
/// `reach` apart.
[[nodiscard]] Pass<Module> merge_variables(std::size_t reach);
/// Replaces a subexpression by a constant, by a part of it, or by a shorter equivalent. Items are in
/// preorder.
[[nodiscard]] Pass<Module> replace_subexpressions();
/// Renames variables and defines a, b, c…, and takes the names from properties.
[[nodiscard]] Pass<Module> shorten_names();

}  // namespace misstep::smv
