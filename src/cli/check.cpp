#include "cli/options/learn_options.hpp"
#include "cli/options/report_files.hpp"
#include "cli/options/spec_options.hpp"
#include "misstep/formats/input_list.hpp"
#include "misstep/report/learning.hpp"

namespace misstep::cli {
namespace {

class Check final : public Command {
 public:
  void declare(Options& options) override {
    options.add("PROPERTY", property_, "What must hold: a model, or a .ltl, .re or .pnml file");
    specification_.declare(options);
    options.add("--ignore-unknown", options_.ignore_unknown,
                "Skip events that an automaton or net never names");
    options.add("--outputs LIST", outputs_,
                "Names in the property that are outputs, even if they never come");
    options.add("-o,--output FILE", output_, "Write the model that was learned on the way, as DOT")
        .may_replace = "--from";
    arguments_.declare(options);
    reports_.declare(options);
  }

  Status run(const Context& context) override {
    if (output_ == "-") throw UsageError("-o needs the name of a file: the verdict goes to standard output");
    const Specification specification = specification_.load(property_);
    const LearningJob job = arguments_.job(context, output_);
    for (const std::string& list : outputs_) {
      for (const std::string& name : parse_input_list(list)) options_.outputs.push_back(name);
    }
    reports_.open();
    Saved<CheckResult> saved = run_check(job, specification, options_, context.budget);
    saved.result.stopped = front().spelled(saved.result.stopped);
    const CheckResult& result = saved.result;
    if (!saved.file.empty() && (!result.learning.proved() || saved.file != output_))
      note(saved.file + " holds the model as far as it was learned");
    print(context.json ? check_json(result, saved.file) : check_text(result));
    const Status unless_broken = result.passed() ? Status::kClean : Status::kNoVerdict;
    return reports_.write(
        {.command = "check",
         .subject = property_.empty() ? "the property" : property_,
         .status = result.violation ? Status::kFound : unless_broken,
         .text = [&] { return check_text(result); },
         .page =
             [&] { return check_page(specification, specification_.regex().value_or(property_), result); }});
  }

 private:
  SpecOptions specification_;
  LearnArguments arguments_;
  ReportFiles reports_;
  std::string property_;
  std::string output_;
  std::vector<std::string> outputs_;
  CheckOptions options_;
};

const Registered<Check> kCheck(
    {.name = "check",
     .summary = "Check that a property holds of a program or server, without a model",
     .example = "misstep check --ltl 'G (coin -> F tea)' --inputs coin,push -- ./vending\n"
                "misstep check rules.ltl --adapter ftp.toml",
     .takes_tail = true});

}  // namespace
}  // namespace misstep::cli
