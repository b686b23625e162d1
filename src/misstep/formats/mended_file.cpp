#include "misstep/formats/mended_file.hpp"

#include <filesystem>

#include "misstep/base/input_file.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/formats/dot/edit.hpp"
#include "misstep/formats/line_edit.hpp"
#include "misstep/formats/model_file.hpp"

namespace misstep {

bool write_mended(const Model& model, std::span<const EdgeChange> changes, const std::string& path) {
  const Model after = mended(model, changes);
  std::optional<std::string> edited;
  const bool same_format = is_written_as_dot(path) ? is_written_as_dot(model.file)
                                                   : extension_of(path) == extension_of(model.file);
  if (std::error_code ignored; same_format && std::filesystem::is_regular_file(model.file, ignored)) {
    const std::string text = read_text(model.file);
    edited = is_written_as_dot(path) ? edit_dot(text, model, after) : edit_lines(text, model, changes);
  }
  if (std::error_code ignored; !edited && std::filesystem::equivalent(model.file, path, ignored)) {
    if (changes.empty()) return true;
    throw InputError(
        {model.file},
        "these changes cannot be made in place; give -o another file, and the model is written afresh");
  }
  if (!edited) {
    write_model(after, path);
    return false;
  }
  const std::string mark = "\xEF\xBB\xBF";
  write_file(path, ByteReader(model.file).next().starts_with(mark) ? mark + *edited : *edited);
  return true;
}

}  // namespace misstep
