#include "misstep/learn/learn.hpp"

#include "cli/learn_options.hpp"
#include "cli/report_files.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/formats/model_file.hpp"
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
    const LearnArguments::Job job = arguments_.job(context);
    const bool to_file = !output_.empty() && output_ != "-";
    check_dot_output(output_);
    OutputFile file(output_);  // first, so that a bad path costs no learning
    reports_.open();
    const Learning learning =
        learn(*open_box(job.box, job.inputs, context.budget), job.inputs, job.options, context.budget);
    const bool written = learning.has_model() && (to_file || !context.json);
    if (written) {
      clear_progress();
      file.write(learning_dot(learning));
      file.commit();
    }
    if (context.json) {
      print(learning_json(learning, learning.has_model() && !to_file));
    } else if (to_file) {
      print(learning_text(learning, written ? output_ : ""));
    } else {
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
