#include "misstep/suite/suite.hpp"

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/options/load_model.hpp"
#include "cli/options/suite_options.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/formats/runs.hpp"
#include "misstep/formats/suite_file.hpp"
#include "misstep/model/word_set.hpp"
#include "misstep/report/code/test_code.hpp"
#include "misstep/report/plans/claim_report.hpp"
#include "misstep/report/plans/suite_text.hpp"
#include "misstep/report/plans/verification.hpp"

namespace misstep::cli {
namespace {

constexpr double kSecondsToVerify = 60;

class WriteSuite final : public Command {
 public:
  void declare(Options& options) override {
    options.argument("MODEL", model_, "What the system should do");
    machine_.declare(options);
    suite_.declare(options);
    options.add("--no-reset", no_reset_, "Write one long test, for a system that cannot be reset");
    options.choice("--format NAME", format_, with_test_languages({"text", "jsonl"}),
                   "How to write the tests (default: text, or by -o's extension)");
    options.add("--count", count_, "Print only how many tests and inputs there are");
    options.add("--verify FILE", verify_,
                "Prove the tests of a JSON lines file complete, or show a wrong machine that passes them "
                "(default time limit: 60 s)");
    options.add("-o,--output FILE", output_, "Where to write the tests, or with --verify the wrong machine");
  }

  Status run(const Context& context) override {
    const PlanOptions options = suite_.plan_options(context);
    const Machine machine = prepare(load_model(model_), machine_.options(), context.budget);
    const PlainModel& model = machine.flat();
    if (verify_) return verify(model, options.suite.extra_states, context);
    if (no_reset_) {
      run_without_reset(machine, options.suite, context);
      return Status::kClean;
    }
    const SuitePlan plan = plan_suite(machine, options, context.budget);
    if (plan.claim.kind != ClaimKind::kComplete) {
      note("this suite is not complete; it " + claim_phrase(plan.claim));
      for (const std::string& limit : claim_limits(plan.claim)) note(limit);
    }
    if (count_) {
      write_size(quick_count(*plan.suite, context.budget), plan.claim, context);
    } else {
      std::vector<std::string> claim = claim_limits(plan.claim);
      claim.insert(claim.begin(), "If all these tests pass: " + claim_sentence(plan.claim));
      write_tests(machine, *plan.suite, claim, context);
    }
    return Status::kClean;
  }

 private:
  void run_without_reset(const Machine& machine, const SuiteOptions& options, const Context& context) const {
    constexpr std::size_t kBytesPerInput = 64;  // with its output, and both as text
    const CheckingSequence sequence(machine.flat(), options, suite_.error(), context.budget);
    note(sequence.guarantee().text());
    const std::uint64_t length = sequence.length(context.budget);
    if (count_) return write_size({1, static_cast<double>(length)}, std::nullopt, context);
    require_memory(length * kBytesPerInput, context.budget,
                   fmt::format("a line of {}", counted(length, "input")));
    std::vector<Word> tests(1);
    sequence.for_each_piece([&](WordView piece) {
      tests.front().insert(tests.front().end(), piece.begin(), piece.end());
      return true;
    });
    write_tests(machine, *stored_suite(std::move(tests), sequence.guarantee().method),
                {sequence.guarantee().text()}, context);
  }

  [[nodiscard]] Status verify(const PlainModel& model, Id extra_states, const Context& context) const {
    if (no_reset_ || count_) throw UsageError("--verify goes with neither --no-reset nor --count");
    const Budget budget = context.time_limit ? context.budget : context.budget.at_most(kSecondsToVerify);
    const Verification result =
        verify_suite(to_mealy(model), read_tests(*verify_, model), extra_states, budget);
    const bool incomplete = result.verdict == Verification::Verdict::kIncomplete;
    if (incomplete && !output_.empty()) write_model(impostor_model(model, result.impostor), output_);
    print(context.json ? verification_json(model, result) : verification_text(model, result));
    if (result.verdict == Verification::Verdict::kInconclusive) return Status::kNoVerdict;
    return incomplete ? Status::kFound : Status::kClean;
  }

  void write_size(const SuiteSize& size, const std::optional<Claim>& claim, const Context& context) const {
    write_output(output_, context.json ? suite_size_json(size, claim) : suite_size_text(size));
  }

  void write_tests(const Machine& machine, const Suite& suite, const std::vector<std::string>& claim,
                   const Context& context) const {
    clear_progress();
    OutputFile file(output_);
    if (const std::optional<TestLanguage> language = test_language(format_, output_)) {
      const auto sink = [&file](std::string_view text) { file.write(text); };
      write_test_code(machine, suite, {*language, claim, sink}, context.budget);
    } else {
      write_runs(machine, suite, file, context);
    }
    file.commit();
  }

  void write_runs(const Machine& machine, const Suite& suite, OutputFile& file,
                  const Context& context) const {
    const Model& model = machine.flat();
    const bool jsonl =
        format_.empty() ? context.json || lower(output_).ends_with(".jsonl") : format_ == "jsonl";
    const Mealy& table = machine.table();
    const RunWriter writer(model.inputs, model.outputs);
    SuiteText text(model, table);
    suite.for_each([&](WordView test) {
      context.budget.check();
      if (jsonl) {
        file.write(writer.line(test, table.run(test)));
      } else {
        file.write(text.line(test));
      }
      return true;
    });
  }

  std::string model_;
  MachineArguments machine_;
  SuiteArguments suite_;
  bool no_reset_ = false;
  std::string format_;
  bool count_ = false;
  std::optional<std::string> verify_;
  std::string output_;
};

const Registered<WriteSuite> kWriteSuite(
    {.name = "suite",
     .summary = "Write a complete test suite for a model, or verify one",
     .example = "misstep suite model.dot --extra-states 2 -o tests.jsonl\n"
                "misstep suite model.dot --reset-cost 100 --count\n"
                "misstep suite model.dot --verify tests.jsonl -o impostor.dot"});

}  // namespace
}  // namespace misstep::cli
