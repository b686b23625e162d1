#include "misstep/conform/test.hpp"

#include <fmt/core.h>

#include "cli/box_options.hpp"
#include "cli/command.hpp"
#include "cli/load_model.hpp"
#include "cli/suite_options.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/runs.hpp"
#include "misstep/formats/suite_file.hpp"
#include "misstep/model/observable.hpp"
#include "misstep/report/test_report.hpp"

namespace misstep::cli {
namespace {

class Test final : public Command {
 public:
  void declare(Options& options) override {
    options.argument("MODEL", model_, "What the system should do");
    box_.declare(options);
    suite_.declare(options);
    options.add("--suite FILE", suite_file_, "Run the tests of this JSON lines file, and claim only those");
    options.add("--diagnose SECONDS", test_.diagnosis_seconds,
                "Time for shrinking and diagnosis (default 30, more for a slow system)");
    options.add("--max-changes N", test_.max_changes, "Look for a diagnosis of up to N changes (default 8)");
  }

  Status run(const Context& context) override {
    const Model model = with_outputs(load_plain_model(model_, context.budget));
    test_.suite = suite_.options(context);
    std::vector<std::unique_ptr<Box>> boxes;
    for (std::uint32_t copy = 0; copy < context.jobs.value_or(1); ++copy) {
      boxes.push_back(open_box(box_.options(context), model.inputs, context.budget));
      if (copy > 0) test_.copies.push_back(boxes.back().get());
    }
    const TestPlan plan = suite_file_.empty()
                              ? complete_plan(model, test_.suite, context.budget)
                              : TestPlan{stored_suite(read_tests(suite_file_, model), suite_file_)};
    const TestResult result = test_with(model, plan, *boxes[0], test_, context.budget);
    const std::string replay = replay_command(context, model, result);
    print(context.json ? test_json(model, result, replay) : test_text(model, result, replay));
    return result.verdict == Verdict::kFail           ? Status::kFound
           : result.verdict == Verdict::kInconclusive ? Status::kNoVerdict
                                                      : Status::kClean;
  }

 private:
  static std::string replay_command(const Context& context, const Model& model, const TestResult& result) {
    if (!result.failure) return "";
    std::vector<std::string> words =
        context.words_without({"--suite", "--diagnose", "--json", "-j,--jobs", "--time-limit"});
    words.insert(words.end(), {"--suite", "-", "--diagnose", "0"});
    if (!context.tail.empty()) words.emplace_back("--");
    words.insert(words.end(), context.tail.begin(), context.tail.end());
    for (std::string& word : words) word = shell_quote(word);
    const std::string run = RunWriter(model.inputs, {}).line(result.failure->inputs, {});
    return fmt::format("printf %s {} | misstep test {}", shell_quote(trim(run)), join(words, " "));
  }

  std::string model_;
  BoxArguments box_;
  SuiteArguments suite_;
  std::string suite_file_;
  TestOptions test_;
};

const Registered<Test> kRegistered(
    {.name = "test",
     .summary = "Test a system against a model, and name the wrong transition",
     .example =
         "misstep test model.dot -- ./program\nmisstep test model.dot --extra-states 2 --adapter redis.toml",
     .takes_tail = true});

}  // namespace
}  // namespace misstep::cli
