#include "misstep/check/check.hpp"

#include "cli/learn_options.hpp"
#include "cli/report_files.hpp"
#include "cli/spec_options.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/report/learning.hpp"

namespace misstep::cli {
namespace {

class Check final : public Command {
 public:
  void declare(Options& options) override {
    options.add("PROPERTY", property_, "What must hold: a model, or a .ltl, .re or .pnml file");
    specification_.declare(options);
    options.add("--ignore-unknown", ignore_unknown_, "Skip events that an automaton or net never names");
    options.add("-o,--output FILE", output_, "Write the model that was learned on the way, as DOT")
        .may_replace = "--from";
    arguments_.declare(options);
    reports_.declare(options);
  }

  Status run(const Context& context) override {
    const Specification specification = specification_.load(property_);
    const LearnArguments::Job job = arguments_.job(context);
    if (output_ == "-") throw UsageError("-o needs the name of a file: the verdict goes to standard output");
    check_dot_output(output_);
    OutputFile file(output_);  // first, so that a bad path costs no learning
    reports_.open();
    const CheckResult result = check(*open_box(job.box, job.inputs, context.budget), job.inputs,
                                     specification, {job.options, ignore_unknown_}, context.budget);
    if (!output_.empty() && result.learning.has_model()) {
      file.write(learning_dot(result.learning));
      file.commit();
      if (!result.passed()) note(output_ + " holds the model as far as it was learned, which is unproved");
    }
    print(context.json ? check_json(result) : check_text(result));
    const Status unless_broken = result.passed() ? Status::kClean : Status::kNoVerdict;
    return reports_.write({.command = "check",
                           .subject = property_.empty() ? "the property" : property_,
                           .status = result.violation ? Status::kFound : unless_broken,
                           .text = [&] { return check_text(result); },
                           .page = [&] { return check_page(specification, result); }});
  }

 private:
  SpecOptions specification_;
  LearnArguments arguments_;
  ReportFiles reports_;
  std::string property_;
  std::string output_;
  bool ignore_unknown_ = false;
};

const Registered<Check> kCheck(
    {.name = "check",
     .summary = "Check that a property holds of a program or server, without a model",
     .example = "misstep check --ltl 'G (coin -> F tea)' --inputs coin,push -- ./vending\n"
                "misstep check rules.ltl --adapter ftp.toml",
     .takes_tail = true});

}  // namespace
}  // namespace misstep::cli
