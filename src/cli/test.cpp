#include "misstep/conform/test.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "cli/box_options.hpp"
#include "cli/cover_options.hpp"
#include "cli/load_model.hpp"
#include "cli/mended_output.hpp"
#include "cli/report_files.hpp"
#include "cli/suite_options.hpp"
#include "cli/verdict.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/box/fingerprint.hpp"
#include "misstep/cluster/checkpoint.hpp"
#include "misstep/cluster/job.hpp"
#include "misstep/cluster/slurm.hpp"
#include "misstep/conform/strategy/covering.hpp"
#include "misstep/formats/hierarchy_file.hpp"
#include "misstep/formats/plain_model.hpp"
#include "misstep/formats/runs.hpp"
#include "misstep/formats/suite_file.hpp"
#include "misstep/identify/survey.hpp"
#include "misstep/model/observable.hpp"
#include "misstep/report/colour.hpp"
#include "misstep/report/test_report.hpp"

namespace misstep::cli {
namespace {

class Test final : public Command {
 public:
  void declare(Options& options) override {
    options.argument("MODEL", model_file_, "What the system should do");
    box_arguments_.declare(options);
    suite_.declare(options);
    options.add("--suite FILE", suite_file_, "Run the tests of this JSON lines file, and claim only those");
    options.add("--cover", covers_, "Run the fewest tests that cover the model, and claim only coverage");
    cover_arguments_.declare(options);
    options.add("--diagnose SECONDS", test_.diagnosis_seconds,
                "Time to shrink and diagnose (default 30, or 500 tests)");
    options.add("--max-changes N", test_.max_changes, "Look for a diagnosis of up to N changes (default 8)");
    output_.declare(options);
    reports_.declare(options);
    options.add("--confidence P", test_.confidence,
                "Nondeterministic model: how sure a pass must be (default 0.99)");
    options.add("--min-chance P", test_.min_chance,
                "...of finding a fault that shows this often (default 0.1)");
    options.add("--shard I/N", shard_, "Run only share I of N; `misstep merge` joins their --json");
    options.add("--checkpoint PATH", checkpoint_,
                "Keep progress in this file (with --slurm, folder), and resume");
    options.add("--slurm N", slurm_, "Run N shards as a Slurm job array, and merge them");
  }

  Status run(const Context& context) override {
    prepare(context);
    if (slurm_) return on_slurm(context);
    std::vector<std::unique_ptr<Box>> boxes;
    for (std::uint32_t copy = 0; copy < context.jobs.value_or(1); ++copy) {
      boxes.push_back(open_box(box_, model_.inputs, context.budget));
      if (copy > 0) test_.copies.push_back(boxes.back().get());
    }
    if (is_one_walk() && covers_)
      return report(context,
                    follow_cover(model_, cover_, box_has_probe(box_), *boxes[0], test_, context.budget));
    if (is_one_walk()) return report(context, test_model(model_, *boxes[0], test_, context.budget));

    const TestPlan plan = make_plan(context);
    const std::string job = shard_.empty() && checkpoint_.empty() ? "" : job_id(model_, plan, test_.suite);
    const std::string system = job.empty() ? "" : box_fingerprint(box_);
    const TestResult result = checkpoint_.empty() ? test_with(model_, plan, *boxes[0], test_, context.budget)
                                                  : test_from({checkpoint_, job, system}, model_, plan,
                                                              *boxes[0], test_, context.budget);
    if (shard_.empty() || !context.json) return report(context, result);
    use_colour(false);
    const std::string replay = replay_command(context, result);
    print(shard_json(test_json(model_, result, replay), test_text(model_, result, replay), result, plan, job,
                     system, test_.portion.share));
    return write_reports(result, replay);
  }

 private:
  // Without a reset, or without a table of the model, there is no list of tests to share out.
  [[nodiscard]] bool is_one_walk() const { return box_.no_reset || !is_table_; }

  void load_whole(const Context& context) {
    if (context.words_without(CoverArguments::names()) != context.words_without({}))
      throw UsageError(join(CoverArguments::names(), ", ") + " go with --cover");
    model_ = without_modules(load_model(model_file_));
    if (box_has_probe(box_)) model_ = with_state_outputs(std::move(model_));
    if (model_.has_outputs() && (model_.has_variables() || model_.has_stack()))
      test_.drawn = std::make_shared<const Model>(model_);
    model_ = with_outputs(plain_model(std::move(model_), context.budget));
    is_table_ = is_deterministic(model_);
  }

  void load_covered(const Context& context) {
    if (!suite_file_.empty()) throw UsageError("--cover and --suite each name the tests; give one of them");
    CoverOptions options = cover_arguments_.options(context);
    if (context.words_without({"--reset-cost"}) != context.words_without({}))
      options.reset_cost = test_.suite.reset_cost;
    const Hierarchy hierarchy = load_hierarchy(model_file_);
    cover_ = find_cover(hierarchy, options, context.budget);
    CoverSubject subject = subject_of(hierarchy, cover_, box_has_probe(box_), context.budget);
    model_ = std::move(subject.model);
    is_table_ = subject.plain;
  }

  void prepare(const Context& context) {
    box_ = box_arguments_.options(context);
    test_.suite = suite_.options(context);
    covers_ ? load_covered(context) : load_whole(context);
    test_.suite.streamed = slurm_ || !shard_.empty();
    if (box_has_probe(box_) && !box_.no_reset)
      test_.suite.probe_at_start = model_.nodes[model_.initial].output;
    test_.no_reset = box_.no_reset;
    test_.error = suite_.error();
    output_.check(context, model_file_);
    reports_.open();
    if (output_.wanted() && test_.suite.streamed)
      throw UsageError("-o needs the whole suite in one run, without --shard or --slurm");
    if (!shard_.empty()) test_.portion.share = parse_share(shard_);
    if (slurm_ && (!shard_.empty() || suite_file_ == "-" || model_file_ == "-")) {
      throw UsageError("--slurm makes its own shards, and they cannot read standard input");
    }
    if (is_one_walk() &&
        (test_.suite.streamed || !checkpoint_.empty() || !suite_file_.empty() || context.jobs > 1U)) {
      throw UsageError(
          fmt::format("--suite, --shard, --slurm, --checkpoint and -j need {}",
                      box_.no_reset ? "a reset" : "a deterministic model, small enough to lay out"));
    }
  }

  [[nodiscard]] TestPlan make_plan(const Context& context) const {
    if (covers_) return covering_plan(cover_, model_);
    if (!suite_file_.empty())
      return {stored_suite(read_tests(suite_file_, model_),
                           suite_file_ == "-" ? "from standard input" : "from " + suite_file_)};
    return complete_plan(model_, test_.suite, context.budget);
  }

  Status on_slurm(const Context& context) {
    if (!box_.given()) throw UsageError("name the system to test, such as -- ./program");
    const std::uint64_t shards = parse_share(fmt::format("1/{}", *slurm_)).count;
    const std::string name = fmt::format("misstep-{}-{}-{}", job_id(model_, make_plan(context), test_.suite),
                                         box_fingerprint(box_), shards);
    SlurmJob job{{std::filesystem::read_symlink("/proc/self/exe"), "test"},
                 context.tail,
                 shards,
                 std::filesystem::absolute(std::filesystem::path(checkpoint_) / name)};
    for (std::string& word :
         context.words_without({"--slurm", "--checkpoint", "--json", "--time-limit", "--report", "--junit"}))
      job.command.push_back(std::move(word));
    const Merged merged = run_on_slurm(job, context.budget);
    print(context.json ? merged.json : merged.text);
    return reports_.write(
        {.command = "test", .subject = model_file_, .status = status_of(merged.verdict), .text = [&] {
           return merged.text;
         }});
  }

  [[nodiscard]] std::string replay_command(const Context& context, const TestResult& result) const {
    if (!result.failure || is_one_walk()) return "";
    std::vector<std::string> dropped = CoverArguments::names();
    dropped.insert(dropped.end(), {"--cover", "--suite", "--diagnose", "--shard", "--checkpoint", "--json",
                                   "-j,--jobs", "--time-limit", "-o,--output", "--report", "--junit"});
    std::vector<std::string> words = context.words_without(dropped);
    words.insert(words.end(), {"--suite", "-", "--diagnose", "0"});
    if (!context.tail.empty()) words.emplace_back("--");
    words.insert(words.end(), context.tail.begin(), context.tail.end());
    for (std::string& word : words) word = shell_quote(word);
    const std::string run = RunWriter(model_.inputs, {}).line(result.failure->inputs, {});
    return fmt::format("printf %s {} | misstep test {}", shell_quote(trim(run)), join(words, " "));
  }

  Status write_reports(const TestResult& result, const std::string& replay) {
    return reports_.write({.command = "test",
                           .subject = model_file_,
                           .status = status_of(result.verdict),
                           .part = result.verdict == Verdict::kSharePassed,
                           .text = [&] { return test_text(model_, result, replay); },
                           .page = [&] { return test_page(model_, result); }});
  }

  // A mistyped name makes such a state, and the pass then says less than the user thinks.
  void note_blind_spots() const {
    for (const Remark& remark : blind_spots(model_))
      note(fmt::format("{}:{}: note: {}", remark.where.file, remark.where.line, printable(remark.text)));
  }

  Status report(const Context& context, const TestResult& result) {
    const std::string replay = replay_command(context, result);
    output_.print_report(context.json ? test_json(model_, result, replay)
                                      : test_text(model_, result, replay));
    if (const NamedDiagnosis found = named_diagnosis(model_, result); !found.changes.empty()) {
      result.diagnosis.proved_for_states > 0 ? output_.write(found.model, found.changes)
                                             : output_.write_guess(found.model, found.changes);
    } else if (result.verdict == Verdict::kPass) {
      if (!covers_) note_blind_spots();
      output_.write(test_.drawn ? *test_.drawn : model_, {});
    } else {
      output_.skip();
    }
    return write_reports(result, replay);
  }

  std::string model_file_;
  BoxArguments box_arguments_;
  SuiteArguments suite_;
  std::string suite_file_;
  bool covers_ = false;
  CoverArguments cover_arguments_;
  std::string shard_;
  std::string checkpoint_;
  std::optional<std::uint64_t> slurm_;
  TestOptions test_;
  MendedOutput output_;
  ReportFiles reports_;

  BoxOptions box_;
  Model model_;
  Cover cover_;
  bool is_table_ = true;
};

const Registered<Test> kTest(
    {.name = "test",
     .summary = "Test a system against a model, and name the wrong transition",
     .example =
         "misstep test model.dot -- ./program\nmisstep test model.dot --extra-states 2 --adapter redis.toml",
     .takes_tail = true});

}  // namespace
}  // namespace misstep::cli
