#include "cli/load_model.hpp"

#include "misstep/formats/model_file.hpp"
#include "misstep/spec/expand.hpp"

namespace misstep::cli {

Model load_model(const std::string& path) {
  Model model = read_model(path);
  for (const std::string& text : model.notes) note(text);
  return model;
}

Model load_plain_model(const std::string& path, const Budget& budget) {
  Model model = load_model(path);
  return model.has_variables() || model.has_stack() ? expand(model, budget).model : model;
}

}  // namespace misstep::cli
