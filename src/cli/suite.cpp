#include "misstep/suite/suite.hpp"

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/load_model.hpp"
#include "cli/suite_options.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/runs.hpp"
#include "misstep/model/observable.hpp"
#include "misstep/report/run_text.hpp"

namespace misstep::cli {
namespace {

class WriteSuite final : public Command {
 public:
  void declare(Options& options) override {
    options.argument("MODEL", model_, "What the system should do");
    suite_.declare(options);
    options.choice("--format NAME", format_, {"text", "jsonl"},
                   "How to write the tests (default: text, or by -o's extension)");
    options.add("--count", count_, "Print only how many tests and inputs there are");
    options.add("-o,--output FILE", output_, "Where to write the tests");
  }

  Status run(const Context& context) override {
    const Model model = with_outputs(load_plain_model(model_, context.budget));
    const Mealy machine = to_mealy(model);
    const std::unique_ptr<Suite> suite = make_suite(machine, suite_.options(context), context.budget);
    if (count_) {
      const SuiteSize size = count(*suite, context.budget);
      const auto tests = static_cast<std::uint64_t>(size.tests);
      const auto inputs = static_cast<std::uint64_t>(size.inputs);
      print(context.json ? fmt::format("{{\"tests\":{},\"inputs\":{}}}\n", tests, inputs)
                         : fmt::format("{}, {}\n", counted(tests, "test"), counted(inputs, "input")));
      return Status::kClean;
    }
    const bool jsonl =
        format_.empty() ? context.json || lower(output_).ends_with(".jsonl") : format_ == "jsonl";
    const RunWriter writer(model.inputs, model.outputs);
    OutputFile file(output_);
    suite->for_each([&](WordView test) {
      context.budget.check();
      const Word outputs = machine.run(test);
      file.write(jsonl ? writer.line(test, outputs)
                       : run_text(model.inputs.spell(test), model.outputs.spell(outputs)) + '\n');
      return true;
    });
    file.commit();
    return Status::kClean;
  }

 private:
  std::string model_;
  SuiteArguments suite_;
  std::string format_;
  bool count_ = false;
  std::string output_;
};

const Registered<WriteSuite> kRegistered(
    {.name = "suite",
     .summary = "Write a complete test suite for a model",
     .example = "misstep suite model.dot --extra-states 2 -o tests.jsonl"});

}  // namespace
}  // namespace misstep::cli
