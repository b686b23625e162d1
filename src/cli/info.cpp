#include "cli/command.hpp"
#include "cli/options/load_model.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/report/models/model_report.hpp"

namespace misstep::cli {
namespace {

class Info final : public Command {
 public:
  void declare(Options& options) override { options.argument("MODEL", model_, "The model to describe"); }

  Status run(const Context& context) override {
    const ModelInfo info = inspect(load_model(model_), context.budget);
    print(context.json ? info_json(info) : info_text(info));
    return Status::kClean;
  }

 private:
  std::string model_;
};

const Registered<Info> kInfo({.name = "info",
                              .summary = "Describe a model, and what in it would surprise a tester",
                              .example = "misstep info model.dot"});

}  // namespace
}  // namespace misstep::cli
