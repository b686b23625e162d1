#include "cli/command.hpp"
#include "cli/options/cover_options.hpp"
#include "cli/options/load_model.hpp"
#include "cli/options/report_files.hpp"
#include "misstep/base/input_file.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/report/code/test_code.hpp"
#include "misstep/report/plans/cover_report.hpp"

namespace misstep::cli {
namespace {

class CoverModel final : public Command {
 public:
  void declare(Options& options) override {
    options.argument("MODEL", model_, "The model to cover");
    cover_.declare(options);
    options.add("--reset-cost COST", reset_cost_,
                "Minimise the cost of steps plus COST a test, not the number of tests first");
    options.choice("--format NAME", format_, with_test_languages({"text", "jsonl", "graphwalker", "msc"}),
                   "How to write the tests (default: text, or by -o's extension)");
    options.choice("--observe WHAT", observe_, {"outputs", "states"},
                   "What tests as code expect after each step (default: outputs, if the model has any)");
    options.add("--count", count_, "Print only how many tests and inputs there are, and what they miss");
    options.add("-o,--output FILE", output_, "Where to write the tests");
    options.add("--charts FOLDER", charts_, "Write and draw each test's message sequence chart there");
    reports_.declare(options);
  }

  Status run(const Context& context) override {
    const bool to_file = !output_.empty() && output_ != "-";
    if (count_ && (to_file || !charts_.empty()))
      throw UsageError("--count writes no tests; leave out it, or -o and --charts");
    CoverOptions options = cover_.options(context);
    options.reset_cost = reset_cost_;
    options.count_only = count_;
    const std::optional<TestLanguage> language = test_language(format_, output_);
    if (!observe_.empty() && !language)
      throw UsageError("--observe is for tests as code: pytest, gtest or c");
    reports_.open();
    const Hierarchy hierarchy = load_hierarchy(model_);
    const Cover cover = find_cover(hierarchy, options, context.budget);
    const bool listed = !count_ && (to_file || !context.json);
    if (!charts_.empty()) write_chart_files(cover, charts_, context.budget.untimed());
    if (listed && language) {
      write_code(hierarchy, cover, *language, context);
    } else if (listed) {
      write_tests(cover);
    }

    if (context.json) {
      print(cover_json(cover, !to_file));
    } else if (listed && !to_file && format() != "text") {
      note(std::string(trim(cover_text(cover))));
    } else {
      print(cover_text(cover));
    }
    const Status unless_gaps = cover.not_reached.empty() ? Status::kClean : Status::kNoVerdict;
    return reports_.write({.command = "cover",
                           .subject = model_,
                           .status = cover.uncoverable.empty() ? unless_gaps : Status::kFound,
                           .text = [&] { return cover_text(cover); },
                           .page = [&] { return cover_page(hierarchy.modules[0].model, cover); }});
  }

 private:
  [[nodiscard]] std::string format() const {
    if (!format_.empty()) return format_;
    const std::string extension = extension_of(output_);
    return extension == ".jsonl" ? "jsonl" : extension == ".msc" ? "msc" : "text";
  }

  void write_tests(const Cover& cover) const {
    const auto write = format() == "text"    ? write_tests_text
                       : format() == "jsonl" ? write_tests_jsonl
                       : format() == "msc"   ? write_tests_mscgen
                                             : write_tests_graphwalker;
    clear_progress();
    OutputFile file(output_);
    write(cover, [&](std::string_view text) { file.write(text); });
    file.commit();
  }

  void write_code(const Hierarchy& hierarchy, const Cover& cover, TestLanguage language,
                  const Context& context) const {
    clear_progress();
    OutputFile file(output_);
    const auto sink = [&file](std::string_view text) { file.write(text); };
    write_test_code(hierarchy, cover, observe_ == "states", {language, cover_claim(cover), sink},
                    context.budget.untimed());
    file.commit();
  }

  std::string model_;
  CoverArguments cover_;
  std::optional<double> reset_cost_;
  std::string format_;
  std::string observe_;
  bool count_ = false;
  std::string output_;
  std::string charts_;
  ReportFiles reports_;
};

const Registered<CoverModel> kCoverModel(
    {.name = "cover",
     .summary = "Write the fewest, shortest tests that cover a model",
     .example = "misstep cover shop.dot --max-length 20\n"
                "misstep cover login.json --criterion conditions --format graphwalker"});

}  // namespace
}  // namespace misstep::cli
