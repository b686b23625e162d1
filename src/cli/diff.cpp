#include "cli/command.hpp"
#include "cli/load_model.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/report/comparison.hpp"

namespace misstep::cli {
namespace {

class Diff final : public Command {
 public:
  void declare(Options& options) override {
    options.argument("A", first_, "The model that says what is allowed");
    options.argument("B", second_, "The model that is judged by it");
    options.add("-o,--output FILE", output_, "Write the result here");
  }

  Status run(const Context& context) override {
    const Model first = load_plain_model(first_, context.budget);
    const Model second = load_plain_model(second_, context.budget);
    const Comparison comparison = compare(first, second, context.budget);
    write_output(output_, (context.json ? comparison_json : comparison_text)(comparison, first, second));
    return comparison.conforms() ? Status::kClean : Status::kFound;
  }

 private:
  std::string first_;
  std::string second_;
  std::string output_;
};

const Registered<Diff> kDiff({.name = "diff",
                              .summary = "Find a shortest input on which one model does what another cannot",
                              .example = "misstep diff specification.dot learned.dot"});

}  // namespace
}  // namespace misstep::cli
