#include "misstep/formats/model_file.hpp"

#include "misstep/base/input_file.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/formats/dot_reader.hpp"
#include "misstep/formats/dot_writer.hpp"
#include "misstep/formats/kiss.hpp"

namespace misstep {

Model read_model(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".kiss" || extension == ".kiss2") return read_kiss(read_text(path), path);
  return read_dot(read_text(path), path);
}

void write_model(const Model& model, const std::string& path) { write_file(path, write_dot(model)); }

}  // namespace misstep
