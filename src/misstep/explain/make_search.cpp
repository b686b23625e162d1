#include "misstep/explain/make_search.hpp"

#include "misstep/explain/formula_search.hpp"

namespace misstep {

std::unique_ptr<EditSearch> make_search(const Specification& specification, const SearchOptions& options) {
  if (const Formula* formula = specification.formula())
    return std::make_unique<FormulaSearch>(*formula, options);
  Id large = SpaceSearch::kLarge;
  if (const Model* model = specification.model()) {
    large = std::max({large, model->states.size(), static_cast<Id>(model->edges.size() / 100)});
  }
  return std::make_unique<SpaceSearch>(make_space(specification), options, SpaceSearch::kSmall, large);
}

}  // namespace misstep
