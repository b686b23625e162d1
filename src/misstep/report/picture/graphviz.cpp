#include "misstep/report/picture/graphviz.hpp"

#include <fmt/core.h>

#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/input_file.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/base/process.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/dot/syntax.hpp"

namespace misstep {

std::string drawn_label(const std::string& text) { return dot_string(replace_all(text, "&", "&amp;")); }

std::string render(const std::string& dot, const std::string& format, const Budget& budget) {
  constexpr double kSecondsForDot = 10;
  constexpr std::size_t kLargest = std::size_t{1} << 30;
  Finished run =
      run_program({{"dot", "-T" + format}}, dot, {.seconds = kSecondsForDot, .bytes = kLargest}, budget);
  if (!run.exit) {
    run = run_program(
        {{"dot", "-T" + format, "-Gnslimit=1", "-Gnslimit1=1", "-Gmclimit=0.1", "-Gsplines=line"}}, dot,
        {.bytes = kLargest}, budget);
  }
  budget.check();
  if (!run.ok()) throw NoVerdict("Graphviz could not draw it: " + printable(trim(run.err)));
  return std::move(run.out);
}

void write_drawing(const std::string& dot, const std::string& path, const Budget& budget) {
  const std::string extension = path.empty() || path == "-" ? ".svg" : extension_of(path);
  if (extension == ".dot" || extension == ".gv") return write_file(path, dot);
  if (extension != ".svg" && extension != ".png" && extension != ".pdf") {
    throw UsageError(
        fmt::format("cannot draw into {}; end its name in .svg, .png, .pdf or .dot", excerpt(path)));
  }
  write_file(path, render(dot, extension.substr(1), budget));
}

}  // namespace misstep
