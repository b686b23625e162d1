#include "cli/options/result_output.hpp"

#include "cli/front.hpp"
#include "misstep/base/input_file.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/report/picture/graphviz.hpp"

namespace misstep::cli {

bool names_a_drawing(const std::string& path) {
  const std::string extension = extension_of(path);
  return extension == ".svg" || extension == ".png" || extension == ".pdf" || extension == ".dot" ||
         extension == ".gv";
}

void write_result(const std::string& path, const std::string& text,
                  const std::function<std::string()>& drawing, const Budget& budget) {
  if (!names_a_drawing(path)) return write_output(path, text);
  print(text);
  write_drawing(drawing(), path, budget);
}

}  // namespace misstep::cli
