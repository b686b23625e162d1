#include "cli/command.hpp"
#include "cli/options/load_model.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/identify/minimal_model.hpp"
#include "misstep/report/models/model_report.hpp"

namespace misstep::cli {
namespace {

class Separate final : public Command {
 public:
  void declare(Options& options) override {
    options.argument("MODEL", model_, "A deterministic model");
    options.add("STATES", states_, "Two states; without them, words that tell all states apart");
  }

  Status run(const Context& context) override {
    if (!states_.empty() && states_.size() != 2) throw UsageError("name two states, or none");
    const PlainModel model = load_finite_model(model_, context.budget);
    if (states_.empty()) {
      const std::vector<Word> words = separating_set(model, context.budget);
      print(context.json ? word_set_json(model, words) : word_set_text(model, words));
      return Status::kClean;
    }
    const State p = model.state_named(states_[0]);
    const State q = model.state_named(states_[1]);
    const std::optional<Word> word = separating_word(model, p, q, context.budget);
    print(context.json ? separation_json(model, word) : separation_text(model, p, q, word));
    return Status::kClean;
  }

 private:
  std::string model_;
  std::vector<std::string> states_;
};

const Registered<Separate> kSeparate(
    {.name = "separate",
     .summary = "Find a shortest input that tells two states apart",
     .example = "misstep separate model.dot paid paid_twice\nmisstep separate model.dot"});

}  // namespace
}  // namespace misstep::cli
