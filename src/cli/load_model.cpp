#include "cli/load_model.hpp"

#include <utility>

#include "misstep/formats/hierarchy_file.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/formats/plain_model.hpp"

namespace misstep::cli {
namespace {

Model with_notes_told(Model model) {
  for (const std::string& text : model.notes) note(text);
  return model;
}

}  // namespace

Model load_model(const std::string& path) { return with_notes_told(read_model(path)); }

Model load_plain_model(const std::string& path, const Budget& budget) {
  return with_notes_told(plain_model(read_model(path), budget));
}

Hierarchy load_hierarchy(const std::string& path) {
  Hierarchy hierarchy = read_hierarchy(read_model(path));
  for (const Hierarchy::Module& module : hierarchy.modules) {
    for (const std::string& text : module.model.notes) note(text);
  }
  return hierarchy;
}

}  // namespace misstep::cli
