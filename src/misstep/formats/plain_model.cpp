#include "misstep/formats/plain_model.hpp"

#include <utility>

#include "misstep/formats/hierarchy_file.hpp"
#include "misstep/spec/expand.hpp"

namespace misstep {

Model plain_model(Model model, const Budget& budget) {
  model = without_modules(std::move(model));
  return model.has_variables() || model.has_stack() ? expand(model, budget).model : std::move(model);
}

}  // namespace misstep
