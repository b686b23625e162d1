#include "cli/options/learn_options.hpp"
#include "cli/options/report_files.hpp"
#include "misstep/report/learning.hpp"

namespace misstep::cli {
namespace {

class Learn final : public Command {
 public:
  void declare(Options& options) override {
    options.add("-o,--output FILE", output_, "Where to write the model, as DOT").may_replace = "--from";
    arguments_.declare(options);
    reports_.declare(options);
  }

  Status run(const Context& context) override {
    const bool to_file = !output_.empty() && output_ != "-";
    const LearningJob job = arguments_.job(context, to_file ? output_ : "");
    reports_.open();
    Saved<Learning> saved = run_learn(job, context.budget);
    saved.result.stopped = front().spelled(saved.result.stopped);
    const Learning& learning = saved.result;
    if (!saved.file.empty() && saved.file != output_) note(output_ + " is left as it was");
    if (context.json) {
      print(learning_json(learning, learning.has_model() && !to_file, saved.file));
    } else if (to_file) {
      print(learning_text(learning, saved.file));
    } else {
      if (learning.has_model()) print(learning_dot(learning));
      const std::string text = learning_text(learning, "");
      note(text.substr(0, text.size() - 1));
    }
    return reports_.write({.command = "learn",
                           .subject = to_file ? output_ : "the system",
                           .status = learning.stopped.empty() ? Status::kClean : Status::kNoVerdict,
                           .text = [&] { return learning_text(learning, ""); },
                           .page = [&] { return learning_page(learning); }});
  }

 private:
  LearnArguments arguments_;
  ReportFiles reports_;
  std::string output_;
};

const Registered<Learn> kLearn({.name = "learn",
                                .summary = "Learn a model of a program or server by talking to it",
                                .example = "misstep learn --inputs coin,push -o vending.dot -- ./vending\n"
                                           "misstep learn --adapter ftp.toml --cache ftp.jsonl -o ftp.dot",
                                .takes_tail = true});

}  // namespace
}  // namespace misstep::cli
