#include <fmt/core.h>

#include "cli/options/load_model.hpp"
#include "cli/options/mended_output.hpp"
#include "cli/options/report_files.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/hierarchy_file.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/formats/recorded_runs_file.hpp"
#include "misstep/report/repair_report.hpp"

namespace misstep::cli {
namespace {

Status status_of_repair(const ModelRepairs& result) {
  if (result.repairs.empty())
    return result.verdict == RepairVerdict::kUnproved ? Status::kNoVerdict : Status::kFound;
  return result.repairs[0].empty() ? Status::kClean : Status::kFound;
}

class Repair final : public Command {
 public:
  void declare(Options& options) override {
    options.argument("MODEL", model_, "The model to mend");
    options.argument("RUNS", runs_, "What the system did, as JSON lines with inputs and outputs");
    options.add("--add-states N", repair_.add_states, "Allow up to N new states (default 0)");
    options.add("--max-changes N", repair_.max_size, "Look only for a repair of up to N changes");
    options.add("--top K", repair_.top, "List up to K least repairs (default 1)");
    output_.declare(options);
    reports_.declare(options);
  }

  Status run(const Context& context) override {
    check(context);
    reports_.open();
    const Model model = without_modules(load_model(model_));
    const RecordedRuns runs = read_recorded_runs(runs_, model);
    if (runs.inputs.size() > model.inputs.size()) {
      note("these inputs of the runs are not in the model, and will get new transitions: " +
           list_some(std::span(runs.inputs.all()).subspan(model.inputs.size())));
    }
    const ModelRepairs result = repair_model(
        model, runs, repair_, context.time_limit ? context.budget : context.budget.at_most(kSeconds));
    output_.print_report((context.json ? repair_json : repair_text)(model, runs, result));
    result.repairs.empty() ? output_.skip() : output_.write(model, result.repairs[0]);
    return reports_.write({.command = "repair",
                           .subject = model_,
                           .status = status_of_repair(result),
                           .text = [&] { return repair_text(model, runs, result); },
                           .page = [&] { return repair_page(model, runs, result); }});
  }

 private:
  static constexpr double kSeconds = 60;
  static constexpr Id kMostNewStates = 1000;

  void check(const Context& context) const {
    if (model_ == "-" && runs_ == "-") throw UsageError("standard input can be read only once");
    if (repair_.top == 0) throw UsageError("--top must be at least 1");
    if (repair_.add_states > kMostNewStates)
      throw UsageError(fmt::format("--add-states may be at most {}", kMostNewStates));
    output_.check(context, model_path(model_));
  }

  std::string model_;
  std::string runs_;
  RepairOptions repair_;
  MendedOutput output_;
  ReportFiles reports_;
};

const Registered<Repair> kRepair({.name = "repair",
                                  .summary = "Find the fewest changes that make a model give recorded runs",
                                  .example = "misstep repair model.dot runs.jsonl -o model.dot\n"
                                             "misstep repair model.dot runs.jsonl --add-states 2 --top 5"});

}  // namespace
}  // namespace misstep::cli
