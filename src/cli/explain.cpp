#include <algorithm>
#include <array>
#include <thread>

#include "cli/command.hpp"
#include "cli/options/log_options.hpp"
#include "cli/options/report_files.hpp"
#include "cli/options/spec_options.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/explain/edit_rules.hpp"
#include "misstep/report/cases/explanation.hpp"
#include "misstep/report/cases/following.hpp"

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
        "The specification (a model, .re, .ltl, .pnml or .bpmn) unless an option gives it; then the logs");
    specification_.declare(options);
    log_.declare(options);
    options.add("--ignore-unknown", ignore_unknown_, "Skip events that an automaton or net never names");
    options.add("--prefix", prefix_, "The traces may be unfinished");
    options.add("--midway", midway_, "A case may have begun before the log did");
    options.add("--allow-absent", explain_.allow_absent,
                "Pass even if the log lacks an event and has one of nearly that name");
    options.add("--follow", follow_,
                "Watch a pipe or a growing file, and report each violation when it is certain");
    options.add("--expire SECONDS", expire_, "With --follow, end a case that has had no event for so long");
    declare_edits(options);
    options.add("--at-least N", explain_.at_least, "Pass if at least N cases conform");
    options.add("--at-most N", explain_.at_most, "Pass if at most N cases conform");
    options.add("--max-work N", explain_.max_work,
                "The effort for one trace where states are too many to write out (5000000)");
    options.add("--show N", show_, "The most traces, edits and deviations to print (10)");
    options.add("--show-silent", explain_.show_silent,
                "Give each explanation's run, with its silent transitions");
    options.add("-o,--output FILE", output_, "Where to write the answer");
    reports_.declare(options);
  }

  Status run(const Context& context) override {
    explain_.rules = parse_edit_rules(ops_, costs_, prefer_);
    explain_.rules.prefix = prefix_;
    explain_.rules.midway = midway_;
    if (follow_) return follow(context);
    if (expire_) throw UsageError("--expire is for --follow");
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
    options.add("--cost OP=N", costs_,
                "The price of an edit (1); EVENT=N and OP:EVENT=N give it for one event");
    options.add("--prefer LIST", prefer_, "The order among ties (insert,substitute,delete)");
    options.add("--top K", explain_.top, "Give the K cheapest distinct corrected traces (1)");
    options.add("--legal COMMAND", legal_,
                "Give the first corrected trace that COMMAND accepts on its standard input");
    options.add("--max-candidates N", explain_.max_candidates,
                "The most traces that --legal gets for one case (1000)");
    options.add("--by-label", by_label_,
                "Edit the program: an edit acts at every event with its label, and is paid once");
  }

  [[nodiscard]] std::span<const std::string> logs() const {
    return std::span(files_).subspan(specification_.has_text() ? 0 : 1);
  }

  [[nodiscard]] Specification load_specification() const {
    if (logs().empty())
      throw UsageError("give a specification (a file, --regex or --ltl) and then a log; - is standard input");
    if (std::ranges::count(files_, "-") > 1) throw UsageError("standard input can be read only once");
    if (!specification_.has_text() && is_log_file(files_[0]))
      throw InputError({files_[0]}, "this is a log; give the specification first, and then the logs");
    return specification_.load(specification_.has_text() ? "" : files_[0]);
  }

  [[nodiscard]] LogOptions reading_for(const Specification& specification, const Context& context) const {
    const bool has_outputs = specification.model() != nullptr && specification.model()->has_outputs();
    LogOptions reading = log_.options();
    reading.runs = specification.match.value_or(has_outputs ? Match::kBoth : Match::kInputs);
    reading.expected = possible_events(specification);
    reading.two_threads = context.jobs.value_or(std::thread::hardware_concurrency()) > 1;
    return reading;
  }

  [[nodiscard]] Inquiry load(const Context& context) const {
    Specification specification = load_specification();
    Log log = load_log(logs(), reading_for(specification, context), context.budget);
    Inquiry inquiry(std::move(specification), std::move(log), ignore_unknown_);
    for (const std::string& text : inquiry.notes()) note(text);
    return inquiry;
  }

  Status follow(const Context& context) {
    constexpr std::array kForEdits{"--ops",      "--cost",     "--prefer",  "--top",         "--legal",
                                   "--by-label", "--at-least", "--at-most", "--show-silent", "-o,--output"};
    for (const Context::Given& given : context.given) {
      if (std::ranges::count(kForEdits, given.names) > 0)
        throw UsageError("--follow prints violations as they come and looks for no edits, so it takes no " +
                         given.names);
    }
    const Specification specification = load_specification();
    if (logs().size() > 1) throw UsageError("--follow watches one log");
    reports_.open();
    const std::string& path = logs()[0];
    const FollowOptions options{.reading = reading_for(specification, context),
                                .prefix = prefix_,
                                .midway = midway_,
                                .ignore_unknown = ignore_unknown_,
                                .allow_absent = explain_.allow_absent,
                                .expire = expire_};
    const auto report = [&](const LiveViolation& violation) {
      print(context.json ? live_violation_json(violation) : live_violation_text(path, violation));
    };
    const FollowedCases result = follow_cases(specification, path, options, report, context.budget);
    context.json ? note(following_text(result)) : print(following_text(result) + "\n");
    return reports_.write(
        {.command = "explain", .subject = path, .status = exit_status(result.verdict()), .text = [&] {
           return following_text(result) + "\n";
         }});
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
  bool midway_ = false;
  bool follow_ = false;
  std::optional<double> expire_;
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
                "misstep explain process.pnml log.xes.gz --ops insert,delete\n"
                "misstep explain process.bpmn app.jsonl --follow --expire 3600"});

}  // namespace
}  // namespace misstep::cli
