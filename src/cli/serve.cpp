#include <csignal>
#include <iostream>

#include "cli/command.hpp"
#include "cli/load_model.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/box/model_box.hpp"
#include "misstep/formats/hierarchy_file.hpp"

namespace misstep::cli {
namespace {

class Serve final : public Command {
 public:
  void declare(Options& options) override {
    options.argument("MODEL", model_, "The model to play");
    options.add("--reset WORD", reset_, "Go back to the initial state on this line, and answer \"ok\"");
  }

  Status run(const Context& context) override {
    if (model_ == "-") throw UsageError("serve reads inputs on standard input, so its model must be a file");
    const Model model = without_modules(load_model(model_));
    const std::unique_ptr<Box> box = model_box(model, model.inputs, context.seed);
    box->reset();
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);  // there is nothing to keep
    std::ios::sync_with_stdio(false);
    for (std::string line; std::getline(std::cin, line) && !context.budget.spent();) {
      const Input exact = model.inputs.find(line);
      const Input input = exact != kNone ? exact : model.inputs.find(trim(line));
      if (reset_ == trim(line)) {
        box->reset();
        print("ok\n");
      } else if (input != kNone) {
        print(std::string(box->step(input)) + '\n');
      } else {
        note("there is no input " + excerpt(line) + "; the inputs are " + list_some(model.inputs.all()));
        print(std::string(Box::kSilence) + '\n');
      }
    }
    return Status::kClean;
  }

 private:
  std::string model_;
  std::optional<std::string> reset_;
};

const Registered<Serve> kServe(
    {.name = "serve",
     .summary = "Play a model as a process: an input a line, an output a line",
     .example = "misstep test model.dot --reset RESET -- misstep serve other.dot --reset RESET"});

}  // namespace
}  // namespace misstep::cli
