#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/options/load_model.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/hierarchy_file.hpp"
#include "misstep/report/picture/drawing.hpp"

namespace misstep::cli {
namespace {

class Draw final : public Command {
 public:
  void declare(Options& options) override {
    options.argument("MODEL", model_, "The model to draw");
    options.add("-o,--output FILE", output_,
                "A .svg, .png, .pdf or .dot file (default: SVG on standard output)");
    options.add("--suite FILE", suite_, "Colour the edges that these tests take green, and the others red");
    options.add("--around STATE", around_, "Of a large model, draw what is near this state");
    options.add("--max-states N", draw_.max_states, "Draw at most N states (default 150)");
    options.add("--unfold", draw_.unfolded,
                "Also show loops that do nothing, and arrows into an error state");
    machine_.declare(options);
  }

  Status run(const Context& context) override {
    if (context.json && (output_.empty() || output_ == "-"))
      throw UsageError("with --json, the drawing needs -o FILE");
    const Model model = suite_.empty() ? load_model(model_) : without_modules(load_model(model_));
    const Outline outline = outline_of(model);
    for (const std::string& name : around_) draw_.focus.push_back(outline.node_named(name));
    if (!suite_.empty())
      draw_.marks = suite_marks(suite_, model, outline, machine_.options(Observe::kAsDrawn), context.budget);
    const Drawing drawing = draw_outline(outline, draw_);
    write_drawing(drawing.dot, output_, context.budget);
    if (drawing.states < drawing.all_states) {
      note(fmt::format("drew {} of {}; see --around and --max-states", drawing.states,
                       counted(drawing.all_states, "state")));
    }
    if (context.json) print(fmt::format("{{\"states\":{}}}\n", drawing.states));
    return Status::kClean;
  }

 private:
  std::string model_;
  std::string output_;
  std::string suite_;
  std::vector<std::string> around_;
  DrawOptions draw_;
  MachineArguments machine_;
};

const Registered<Draw> kDraw({.name = "draw",
                              .summary = "Draw a model",
                              .example = "misstep draw model.dot -o model.svg"});

}  // namespace
}  // namespace misstep::cli
