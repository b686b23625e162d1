#include <csignal>
#include <iostream>

#include "cli/command.hpp"
#include "cli/options/load_model.hpp"
#include "misstep/base/text.hpp"
#include "misstep/box/box.hpp"
#include "misstep/machine/player.hpp"

namespace misstep::cli {
namespace {

class Serve final : public Command {
 public:
  void declare(Options& options) override {
    options.argument("MODEL", model_, "The model to play");
    options.add("--reset WORD", reset_, "Go back to the initial state on this line, and answer \"ok\"");
    machine_.declare(options);
  }

  Status run(const Context& context) override {
    if (model_ == "-") throw UsageError("serve reads inputs on standard input, so its model must be a file");
    const MachineOptions machine = machine_.options();
    if (machine.real_timers)
      throw UsageError("serve does not wait; it takes a timer as an input, such as after(5s)");
    ModelPlayer player(load_model(model_),
                       {context.seed, machine.observe == Observe::kStates, machine.undrawn});
    const Names& inputs = player.model().inputs;
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);  // there is nothing to keep
    std::ios::sync_with_stdio(false);
    for (std::string line; std::getline(std::cin, line) && !context.budget.spent();) {
      const std::string_view event = inputs.find(line) != kNone ? line : trim(line);
      if (reset_ == trim(line)) {
        player.reset();
        print("ok\n");
        continue;
      }
      const std::optional<std::string_view> answer = player.step(event);
      if (!answer && inputs.find(event) == kNone)
        note("there is no input " + excerpt(line) + "; the inputs are " + list_some(inputs.all()));
      print(std::string(answer.value_or(Box::kSilence)) + '\n');
    }
    return Status::kClean;
  }

 private:
  std::string model_;
  std::optional<std::string> reset_;
  MachineArguments machine_;
};

const Registered<Serve> kServe(
    {.name = "serve",
     .summary = "Play a model as a process: an input a line, an output a line",
     .example = "misstep test model.dot --reset RESET -- misstep serve other.dot --reset RESET"});

}  // namespace
}  // namespace misstep::cli
