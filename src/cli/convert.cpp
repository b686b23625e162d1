#include "cli/command.hpp"
#include "cli/load_model.hpp"
#include "misstep/formats/model_file.hpp"

namespace misstep::cli {
namespace {

class Convert final : public Command {
 public:
  void declare(Options& options) override {
    options.argument("MODEL", model_, "The model to read");
    options.add("-o,--output FILE", output_, "Where to write it; the extension picks the format");
  }

  Status run(const Context& /*context*/) override {
    write_model(load_model(model_), output_);
    return Status::kClean;
  }

 private:
  std::string model_;
  std::string output_;
};

const Registered<Convert> kRegistered({.name = "convert",
                                       .summary = "Write a model in another format",
                                       .example = "misstep convert circuit.kiss2 -o circuit.dot"});

}  // namespace
}  // namespace misstep::cli
