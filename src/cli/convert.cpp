#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "cli/command.hpp"
#include "cli/options/load_model.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/formats/plain_model.hpp"
#include "misstep/formats/simple_names.hpp"
#include "misstep/identify/minimal_model.hpp"

namespace misstep::cli {
namespace {

class Convert final : public Command {
 public:
  void declare(Options& options) override {
    options.argument("MODEL", model_, "The model to read");
    options.add("--flatten", flatten_, "Lay out modules, variables and the stack as plain states");
    options.add("--minimize", minimize_, "Flatten, drop unreachable states and merge equivalent ones");
    declare_constants(options);
    options.add("-o,--output FILE", output_, "Where to write it; the extension picks the format");
  }

  Status run(const Context& context) override {
    if (context.json && (output_.empty() || output_ == "-"))
      throw UsageError("with --json, the model needs -o FILE");
    Model model = load_model(model_);
    const Names given = given_names(model);
    if (flatten_ || minimize_ || (model.statechart && !model.cut_off.empty())) {
      const std::vector<std::string> told = model.notes;
      model = plain_model(std::move(model), context.budget);
      for (const std::string& text : model.notes) {
        if (std::ranges::count(told, text) == 0) note(text);
      }
    }
    if (!model.cut_off.empty()) {
      throw NoVerdict(
          fmt::format("no plain machine that can be written holds all of {}, but only the runs that keep {}",
                      model.file, model.cut_off));
    }
    if (minimize_) model = minimal_model(plain_model(model, context.budget), context.budget);
    model = with_simple_names(std::move(model), given);
    write_model(model, output_);
    if (context.json)
      print(fmt::format("{{\"states\":{},\"transitions\":{}}}\n", model.states.size(), model.edges.size()));
    return Status::kClean;
  }

 private:
  std::string model_;
  bool flatten_ = false;
  bool minimize_ = false;
  std::string output_;
};

const Registered<Convert> kConvert({.name = "convert",
                                    .summary = "Write a model in another format, or minimised",
                                    .example = "misstep convert circuit.kiss2 --minimize -o circuit.dot"});

}  // namespace
}  // namespace misstep::cli
