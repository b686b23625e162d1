#include "misstep/spec/specification.hpp"

#include "misstep/spec/formula_space.hpp"

namespace misstep {

std::unique_ptr<StateSpace> make_space(const Specification& specification) {
  if (const Formula* formula = specification.formula()) return std::make_unique<FormulaSpace>(*formula);
  if (const PetriNet* net = specification.net()) return std::make_unique<NetSpace>(*net);
  const Model& model = *specification.model();
  if (model.has_variables() || model.has_stack() || model.has_modules()) {
    throw InputError({model.file}, "a model with variables, a stack or modules cannot be used here");
  }
  return std::make_unique<ModelSpace>(model, specification.match.value_or(Match::kInputs));
}

}  // namespace misstep
