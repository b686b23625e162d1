#pragma once

#include <string>
#include <vector>

#include "misstep/formats/import/script.hpp"
#include "misstep/model/model.hpp"

namespace misstep::import {

/// The guards and actions of an imported model, whose variables need not have been declared.
struct Logic {
  struct OfEdge {
    Tokens guard;
    Statements update;
    Location where;
  };

  Statements setup;  ///< runs once, before the first step
  std::vector<OfEdge> edges;
};

/// Gives the edges of `model` their guards and updates, and declares the variables unless `model.variables`
/// does.
///
/// A variable is a truth value if it is assigned one. The range of a number is what runs can reach, found by
/// search. If that search does not end, the variables on which no guard depends are left out, and then
/// counters are cut off a little past the constants that they meet; `model.notes` says both. Every run that
/// remains is a run of the original.
void attach(Logic logic, Model& model);

/// Adds `FILE:LINE: text` to the model's notes.
void add_note(Model& model, const Location& where, std::string_view text);

}  // namespace misstep::import
