#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/load_model.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/hierarchy_file.hpp"
#include "misstep/formats/suite_file.hpp"
#include "misstep/report/drawing.hpp"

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
    options.add("--max-states N", max_states_, "Draw at most N states (default 150)");
  }

  Status run(const Context& context) override {
    if (context.json && (output_.empty() || output_ == "-"))
      throw UsageError("with --json, the drawing needs -o FILE");
    const Model model = suite_.empty() ? load_model(model_) : without_modules(load_model(model_));
    Marks marks;
    for (const std::string& name : around_) marks.focus.push_back(model.state_named(name));
    if (!suite_.empty()) {
      for (const bool taken : edges_taken(suite_, model))
        marks.edge_colours.emplace_back(taken ? "darkgreen" : "red");
    }
    write_drawing(drawing_of(model, marks, max_states_), output_, context.budget);
    if (model.states.size() > max_states_) {
      note(fmt::format("drew {} of {}; see --around and --max-states", max_states_,
                       counted(model.states.size(), "state")));
    }
    if (context.json) print(fmt::format("{{\"states\":{}}}\n", std::min(max_states_, model.states.size())));
    return Status::kClean;
  }

 private:
  std::string model_;
  std::string output_;
  std::string suite_;
  std::vector<std::string> around_;
  Id max_states_ = 150;
};

const Registered<Draw> kDraw({.name = "draw",
                              .summary = "Draw a model",
                              .example = "misstep draw model.dot -o model.svg"});

}  // namespace
}  // namespace misstep::cli
