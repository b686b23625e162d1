#pragma once

#include <optional>
#include <string>
#include <variant>

#include "misstep/spec/formula.hpp"
#include "misstep/spec/model_space.hpp"
#include "misstep/spec/petri_net.hpp"

namespace misstep {

/// Anything that says which traces are right. A regular expression is held as its acceptor.
struct Specification {
  std::string name;  ///< its file, for messages
  std::variant<Model, Formula, PetriNet> content;
  std::optional<Match> match;  ///< if the user said

  [[nodiscard]] const Model* model() const { return std::get_if<Model>(&content); }
  [[nodiscard]] const Formula* formula() const { return std::get_if<Formula>(&content); }
  [[nodiscard]] const PetriNet* net() const { return std::get_if<PetriNet>(&content); }
};

}  // namespace misstep
