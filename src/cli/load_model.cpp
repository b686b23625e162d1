#include "cli/load_model.hpp"

#include "misstep/base/budget.hpp"
#include "misstep/formats/model_file.hpp"

namespace misstep::cli {

Model load_model(const std::string& path) {
  Model model = read_model(path);
  for (const std::string& text : model.notes) note(text);
  return model;
}

}  // namespace misstep::cli
