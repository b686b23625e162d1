#include "misstep/explain/make_search.hpp"

#include "misstep/explain/best_first/formula_search.hpp"
#include "misstep/explain/extended/extended_search.hpp"
#include "misstep/explain/midway.hpp"
#include "misstep/machine/make_space.hpp"
#include "misstep/spec/configuration_space.hpp"
#include "misstep/statechart/chart_model.hpp"

namespace misstep {
namespace {

/// Up to this many, a model with variables or a stack is searched as any other.
constexpr Id kFewConfigurations = 10'000;

}  // namespace

std::unique_ptr<EditSearch> make_search(const Specification& specification, const SearchOptions& options) {
  if (options.rules.midway)
    return std::make_unique<SpaceSearch>(space_for_cases(specification, true), options);
  if (const Formula* formula = specification.formula())
    return std::make_unique<FormulaSearch>(*formula, options);
  Id large = SpaceSearch::kLarge;
  if (const Model* model = specification.model()) {
    const Match match = specification.match.value_or(Match::kInputs);
    const bool extended =
        (model->has_variables() || model->has_stack()) && !model->has_modules() && !needs_interpreter(*model);
    if (extended && options.rules.event_prices.empty() &&
        !ConfigurationSpace(*model, match).has_at_most(kFewConfigurations)) {
      return std::make_unique<ExtendedSearch>(*model, match, options);
    }
    large = std::max({large, model->states.size(), static_cast<Id>(model->edges.size() / 100)});
  }
  return std::make_unique<SpaceSearch>(make_space(specification), options, SpaceSearch::kSmall, large);
}

}  // namespace misstep
