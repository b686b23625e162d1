#pragma once

#include <optional>

#include "misstep/reduce/smv/smv_simplify.hpp"

// Changes to a whole model that keep it well formed. Each takes time linear in its size.

namespace misstep::smv {

/// Simplifies every expression, and drops constraints that are true.
[[nodiscard]] Module simplified(Module module);

/// Drops the declarations and assignments of the names in `images`, and puts their images wherever they were
/// used. No image may hold such a name. A value of a dropped enumeration that is still used is declared anew.
[[nodiscard]] Module replace_names(const Module& module, const Images& images);

/// Inlines the defines and `x := e` assignments that `wanted` picks. It gets the statement's index and its
/// value so far. Those that would nest too deeply stay.
[[nodiscard]] Module inline_values(const Module& module,
                                   const std::function<bool(std::size_t, const Expr&)>& wanted);

/// Inlines each define that is a constant or a literal, and drops all that no constraint or property depends
/// on: what is outside the cone of influence.
[[nodiscard]] Module pruned(const Module& module);

/// How often each name and constant occurs in values, constraints and properties.
[[nodiscard]] std::unordered_map<std::string_view, std::size_t> count_uses(const Module& module);

}  // namespace misstep::smv
