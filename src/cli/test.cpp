#include <fmt/core.h>

#include <filesystem>

#include "cli/delayed_print.hpp"
#include "cli/options/box_options.hpp"
#include "cli/options/cover_options.hpp"
#include "cli/options/load_model.hpp"
#include "cli/options/mended_output.hpp"
#include "cli/options/report_files.hpp"
#include "cli/options/suite_options.hpp"
#include "cli/verdict.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/runs.hpp"
#include "misstep/jobs/test_job.hpp"
#include "misstep/report/colour.hpp"
#include "misstep/report/test_report.hpp"

namespace misstep::cli {
namespace {

// One word for a shell. Its control characters are left to printf, so that they do not reach the terminal.
std::string typed(const std::string& word) {
  if (printable(word) == word || word.ends_with('\n')) return shell_quote(word);
  std::string format;
  for (const char c : word)
    format += is_word(c) && (c & 0x80) == 0 ? std::string(1, c) : fmt::format("\\{:03o}", c & 0xff);
  return "\"$(printf '" + format + "')\"";
}

class Test final : public Command {
 public:
  void declare(Options& options) override {
    TestOptions& test = job_.test;
    options.argument("MODEL", model_file_, "What the system should do");
    box_.declare(options);
    machine_.declare(options);
    suite_.declare(options);
    options.add("--suite FILE", test.suite_file,
                "Run the tests of this JSON lines file, and claim only those");
    options.add("--cover", covers_, "Run the fewest tests that cover the model, and claim only coverage");
    cover_.declare(options);
    options.add("--diagnose SECONDS", test.diagnosis_seconds,
                "Time to shrink and diagnose (default 30, or more for a slow system)");
    options.add("--max-changes N", test.max_changes, "Look for a diagnosis of up to N changes (default 8)");
    output_.declare(options);
    reports_.declare(options);
    options.add("--confidence P", test.confidence,
                "Model with choices: how sure a pass must be (default 0.99)");
    options.add("--min-chance P", test.min_chance,
                "...of finding a fault that shows this often (default 0.1)");
    options.add("--shard I/N", job_.shard, "Run only share I of N; `misstep merge` joins their --json");
    options.add("--checkpoint PATH", job_.checkpoint,
                "Keep progress in this file (with --slurm, folder), and resume");
    options.add("--slurm N", slurm_, "Run N shards as a Slurm job array, and merge them");
  }

  Status run(const Context& context) override {
    read_options(context);
    const Model model = load_model(model_file_);
    output_.check(context, model.file);
    reports_.open();
    if (slurm_) return on_slurm(context, model);

    DelayedPrint early;
    Word shown;
    job_.test.on_failure = [&](const TestResult& so_far) {
      if (!front().is_program()) return;
      shown = so_far.failure->inputs;
      early.start(failure_text(so_far), [&](const std::string& text) {
        context.json ? note(std::string(trim(text))) : output_.print_report(text);
      });
    };
    auto [result, identity] = run_test_job(model, job_, context.budget);
    const bool run_is_shown = early.finish();
    result.stopped = front().spelled(result.stopped);
    result.diagnosis.detail = front().spelled(result.diagnosis.detail);
    const std::string replay = replay_command(context, result);
    const auto text = [&, &found = result] { return test_text(model, found, replay); };
    if (context.json && !job_.shard.empty()) {
      use_colour(false);
      print(shard_json(test_json(model, result, replay), text(), result, identity));
    } else {
      output_.print_report(context.json   ? test_json(model, result, replay)
                           : run_is_shown ? text_after_failure(model, result, shown, replay)
                                          : text());
      output_.write(model, result);
    }
    ReportFiles::Content content{.command = "test",
                                 .subject = model_file_,
                                 .status = status_of(result.verdict),
                                 .part = result.verdict == Verdict::kSharePassed,
                                 .text = text,
                                 .page = [&, &found = result] { return test_page(model, found); }};
    content.further_cases = [&found = result] { return test_findings(found); };
    return reports_.write(content);
  }

 private:
  void read_options(const Context& context) {
    job_.system = box_.options(context);
    job_.copies = context.jobs;
    job_.test.machine = machine_.options();
    const PlanOptions plan = suite_.plan_options(context);
    job_.test.suite = plan.suite;
    job_.test.claim = plan.claim;
    job_.test.max_inputs = plan.max_inputs;
    job_.test.error = suite_.error();
    if (covers_) {
      job_.test.cover = cover_.options(context);
      if (context.has({"--reset-cost"})) job_.test.cover->reset_cost = plan.suite.reset_cost;
    } else if (context.has(CoverArguments::names())) {
      throw UsageError(join(CoverArguments::names(), ", ") + " go with --cover");
    }
    if (output_.wanted() && (slurm_ || !job_.shard.empty()))
      throw UsageError("-o needs the whole suite in one run, without --shard or --slurm");
  }

  Status on_slurm(const Context& context, const Model& model) {
    std::vector<std::string> command =
        context.words_without({"--slurm", "--checkpoint", "--json", "--time-limit", "--report", "--junit"});
    command.insert(command.begin(), {std::filesystem::read_symlink("/proc/self/exe"), "test"});
    const Merged merged = run_test_job_on_slurm(model, job_, *slurm_, command, context.budget);
    print(context.json ? merged.json : merged.text);
    return reports_.write(
        {.command = "test", .subject = model_file_, .status = status_of(merged.verdict), .text = [&] {
           return merged.text;
         }});
  }

  // A run that was followed step by step has a model without a list of tests, which --suite would refuse.
  [[nodiscard]] static std::string replay_command(const Context& context, const TestResult& result) {
    if (!front().is_program()) return "";
    if (!result.failure || result.no_reset || !result.failure->allowed.empty()) return "";
    std::vector<std::string> dropped = CoverArguments::names();
    dropped.insert(dropped.end(), {"--cover", "--suite", "--diagnose", "--shard", "--checkpoint", "--json",
                                   "-j,--jobs", "--time-limit", "-o,--output", "--report", "--junit"});
    std::vector<std::string> words = context.words_without(dropped);
    words.insert(words.end(), {"--suite", "-", "--diagnose", "0"});
    if (!context.tail.empty()) words.emplace_back("--");
    words.insert(words.end(), context.tail.begin(), context.tail.end());
    for (std::string& word : words) word = typed(word);
    const std::string run = RunWriter(result.input_names, {}).line(result.failure->inputs, {});
    return fmt::format("printf %s {} | misstep test {}", shell_quote(trim(run)), join(words, " "));
  }

  std::string model_file_;
  BoxArguments box_;
  MachineArguments machine_;
  SuiteArguments suite_;
  bool covers_ = false;
  CoverArguments cover_;
  std::optional<std::uint64_t> slurm_;
  TestJob job_;
  MendedOutput output_;
  ReportFiles reports_;
};

const Registered<Test> kTest(
    {.name = "test",
     .summary = "Test a system against a model, and name the wrong transition",
     .example = "misstep test model.dot -- ./program\n"
                "misstep test README.md --undrawn refused --observe states -- ./program\n"
                "misstep test model.dot --extra-states 2 --adapter redis.toml",
     .takes_tail = true});

}  // namespace
}  // namespace misstep::cli
