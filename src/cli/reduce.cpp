#include <algorithm>

#include "cli/command.hpp"
#include "misstep/base/error.hpp"
#include "misstep/base/text.hpp"
#include "misstep/report/reduction.hpp"

namespace misstep::cli {
namespace {

class Reduce final : public Command {
 public:
  void declare(Options& options) override {
    options.argument("FILE", input_, "The failing file; it is never changed");
    options.add("-o,--output FILE", output_, "Where the best file so far is kept").required = true;
    options.add("--test SCRIPT", criteria_.script,
                "Gets a candidate's path, and exits 0 if it is interesting");
    options.add("--grep PATTERN", criteria_.grep,
                "Interesting if the output matches this regular expression");
    options.add("--slower-than SECONDS", criteria_.slower_than, "Interesting if a run lasts longer");
    options.add("--differs-from COMMAND", criteria_.differs_from,
                "Interesting if this shell command gives another answer");
    options.add("--timeout SECONDS", criteria_.timeout,
                "A run that lasts longer counts as a no (default: 10 times the first run, plus 1)");
    options.choice("--format FORMAT", format_, reduce_format_names(),
                   "How to read FILE (default: by extension or content)");
    options.choice("--algorithm NAME", algorithm_, {"halving", "ddmin"},
                   "ddmin is the baseline: plain delta debugging of clauses, variables or lines");
  }

  Status run(const Context& context) override {
    const bool to_stdout = output_ == "-" || output_.empty();
    if (context.json && to_stdout)
      throw UsageError("--json and the result cannot share standard output; give -o a file");
    criteria_.command = context.tail;
    const std::vector<std::string>& formats = reduce_format_names();
    const ReduceOptions options{.format = static_cast<ReduceFormat>(
                                    std::find(formats.begin(), formats.end(), format_) - formats.begin()),
                                .ddmin = algorithm_ == "ddmin",
                                .jobs = context.jobs.value_or(1)};
    const FileReduction result = reduce_file(input_, output_, criteria_, options, context.budget);
    front().offer_text([&] { return reduction_text(result); });
    if (to_stdout) {
      note(std::string(trim(reduction_text(result))));
    } else {
      print(context.json ? reduction_json(result) : reduction_text(result));
    }
    return result.reduction.finished && !result.flaky ? Status::kClean : Status::kNoVerdict;
  }

 private:
  std::string input_;
  std::string output_;
  std::string format_ = "auto";
  std::string algorithm_ = "halving";
  Criteria criteria_;
};

const Registered<Reduce> kReduce(
    {.name = "reduce",
     .summary = "Shrink a failing SMV, QDIMACS, DIMACS or other file",
     .example = "misstep reduce crash.qdimacs -o small.qdimacs -- ./solver {}\n"
                "misstep reduce model.smv -o small.smv --test ./interesting.sh -j 4",
     .takes_tail = true});

}  // namespace
}  // namespace misstep::cli
