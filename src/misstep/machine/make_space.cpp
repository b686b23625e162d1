#include "misstep/machine/make_space.hpp"

#include "misstep/spec/configuration_space.hpp"
#include "misstep/spec/formula_space.hpp"
#include "misstep/statechart/chart_model.hpp"
#include "misstep/statechart/chart_space.hpp"

namespace misstep {

std::unique_ptr<StateSpace> make_space(const Specification& specification) {
  if (const Formula* formula = specification.formula()) return std::make_unique<FormulaSpace>(*formula);
  if (const PetriNet* net = specification.net()) return std::make_unique<NetSpace>(*net);
  const Model& model = *specification.model();
  if (model.has_modules()) throw InputError({model.file}, "a model with modules cannot be used here");
  const Match match = specification.match.value_or(Match::kInputs);
  if (needs_interpreter(model)) return std::make_unique<ChartSpace>(model, match);
  if (model.has_variables() || model.has_stack()) return std::make_unique<ConfigurationSpace>(model, match);
  return std::make_unique<ModelSpace>(model, match);
}

}  // namespace misstep
