#include <algorithm>
#include <thread>

#include "cli/command.hpp"
#include "cli/log_options.hpp"
#include "cli/report_files.hpp"
#include "cli/spec_options.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/explain/edit_rules.hpp"
#include "misstep/report/explanation.hpp"

namespace misstep::cli {
namespace {

Status exit_status(Conformance verdict) {
  if (verdict == Conformance::kUndecided) return Status::kNoVerdict;
  return verdict == Conformance::kConforms ? Status::kClean : Status::kFound;
}

class Explain final : public Command {
 public:
  void declare(Options& options) override {
    options.argument(
        "FILE", files_,
        "The specification (a model, .re, .ltl or .pnml) unless an option gives it; then the logs");
    specification_.declare(options);
    log_.declare(options);
    options.add("--ignore-unknown", ignore_unknown_, "Skip events that an automaton or net never names");
    options.add("--prefix", prefix_, "The traces may be unfinished");
    declare_edits(options);
    options.add("--at-least N", explain_.at_least, "Pass if at least N cases conform");
    options.add("--at-most N", explain_.at_most, "Pass if at most N cases conform");
    options.add("--max-work N", explain_.max_work,
                "The effort for one trace where states are too many to write out (5000000)");
    options.add("--show N", show_, "The most traces, edits and deviations to print (10)");
    options.add("-o,--output FILE", output_, "Where to write the answer");
    reports_.declare(options);
  }

  Status run(const Context& context) override {
    explain_.rules = parse_edit_rules(ops_, costs_, prefer_);
    explain_.rules.prefix = prefix_;
    if (!legal_.empty()) explain_.legal = legal_command(legal_, context.budget);
    explain_.jobs = context.jobs.value_or(legal_.empty() ? std::thread::hardware_concurrency() : 1);
    check_options(explain_);
    reports_.open();
    const Inquiry inquiry = load(context);
    if (by_label_) {
      const ExplainedByLabel result = explain_by_label(inquiry, explain_, context.budget);
      write_output(output_, context.json ? by_label_json(inquiry, result) : by_label_text(inquiry, result));
      return reports_.write({.command = "explain",
                             .subject = files_.back(),
                             .status = exit_status(result.verdict()),
                             .text = [&] { return by_label_text(inquiry, result); }});
    }
    const ExplainedCases result = explain_cases(inquiry, explain_, context.budget);
    write_output(output_, context.json ? explanation_json(inquiry, result)
                                       : explanation_text(inquiry, explain_, result,
                                                          {show_, log_.options().encoding}));
    ReportFiles::Content content{
        .command = "explain",
        .subject = files_.back(),
        .status = exit_status(result.verdict),
        .text = [&] { return explanation_text(inquiry, explain_, result, {.show = 0}); },
        .page = [&] { return log_page(inquiry, result); }};
    // Under a bound on how many cases conform, no single case passes or fails.
    if (!explain_.at_least && !explain_.at_most)
      content.cases = [&] { return case_findings(inquiry, result); };
    return reports_.write(content);
  }

 private:
  void declare_edits(Options& options) {
    options.add("--ops LIST", ops_, "The edits allowed (insert,delete,substitute)");
    options.add("--cost OP=N", costs_, "The price of an edit (1)");
    options.add("--prefer LIST", prefer_, "The order among ties (insert,substitute,delete)");
    options.add("--top K", explain_.top, "Give the K cheapest distinct corrected traces (1)");
    options.add("--legal COMMAND", legal_,
                "Give the first corrected trace that COMMAND accepts on its standard input");
    options.add("--max-candidates N", explain_.max_candidates,
                "The most traces that --legal gets for one case (1000)");
    options.add("--by-label", by_label_,
                "Edit the program: an edit acts at every event with its label, and is paid once");
  }

  Inquiry load(const Context& context) {
    const std::span<const std::string> logs = std::span(files_).subspan(specification_.has_text() ? 0 : 1);
    if (logs.empty())
      throw UsageError("give a specification (a file, --regex or --ltl) and then a log; - is standard input");
    if (std::ranges::count(files_, "-") > 1) throw UsageError("standard input can be read only once");
    Specification specification = specification_.load(specification_.has_text() ? "" : files_[0]);
    const bool has_outputs = specification.model() != nullptr && specification.model()->has_outputs();
    LogOptions reading = log_.options();
    reading.runs = specification.match.value_or(has_outputs ? Match::kBoth : Match::kInputs);
    reading.expected = possible_events(specification);
    Inquiry inquiry(std::move(specification), load_log(logs, reading, context.budget), ignore_unknown_);
    for (const std::string& text : inquiry.notes()) note(text);
    return inquiry;
  }

  std::vector<std::string> files_;
  SpecOptions specification_;
  LogArguments log_;
  bool ignore_unknown_ = false;
  ExplainOptions explain_;
  std::string ops_ = "insert,delete,substitute";
  std::vector<std::string> costs_;
  std::string prefer_;
  bool prefix_ = false;
  std::string legal_;
  bool by_label_ = false;
  std::uint32_t show_ = 10;
  std::string output_;
  ReportFiles reports_;
};

const Registered<Explain> kExplain(
    {.name = "explain",
     .summary = "Find the cheapest edits that make a trace or log conform",
     .example = "misstep explain --regex '(open (read | write)* close)*' trace.txt\n"
                "misstep explain --ltl 'G (request -> F reply)' log.csv --case session --event action\n"
                "misstep explain process.pnml log.xes.gz --ops insert,delete"});

}  // namespace
}  // namespace misstep::cli
