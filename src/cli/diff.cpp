#include "misstep/compare/diff.hpp"

#include <utility>

#include "cli/command.hpp"
#include "cli/options/load_model.hpp"
#include "cli/options/report_files.hpp"
#include "misstep/base/text.hpp"
#include "misstep/report/models/diff_report.hpp"

namespace misstep::cli {
namespace {

Status diff_status(ModelDiff::Verdict verdict) {
  if (verdict == ModelDiff::Verdict::kUndecided) return Status::kNoVerdict;
  return verdict == ModelDiff::Verdict::kDifferent ? Status::kFound : Status::kClean;
}

class Diff final : public Command {
 public:
  void declare(Options& options) override {
    options.argument("A", first_, "The model that says what is allowed");
    options.argument("B", others_, "The models that are judged by it");
    options.add("--suite FILE", suite_, "Name the tests in FILE that take a changed arrow");
    machine_.declare(options);
    options.add("-o,--output FILE", output_, "Write the result here");
    reports_.declare(options);
  }

  Status run(const Context& context) override {
    reports_.open();
    DiffOptions options{machine_.options(Observe::kAsDrawn), suite_, others_};
    options.names.insert(options.names.begin(), first_);
    std::vector<Model> models;
    for (const std::string& path : options.names) models.push_back(load_model(path));
    const ModelDiff diff = diff_models(std::move(models), options, context.budget);
    write_output(output_, context.json ? diff_json(diff) : diff_text(diff));
    return reports_.write({.command = "diff",
                           .subject = join(model_names(diff), ", "),
                           .status = diff_status(diff.verdict),
                           .text = [&] { return diff_summary(diff); },
                           .page = [&] { return diff_page(diff); },
                           .cases = [&] { return diff_findings(diff); }});
  }

 private:
  std::string first_;
  std::vector<std::string> others_;
  std::string suite_;
  MachineArguments machine_;
  std::string output_;
  ReportFiles reports_;
};

const Registered<Diff> kDiff(
    {.name = "diff",
     .summary = "List every difference between models, each with a shortest witness",
     .example = "misstep diff vsftpd.dot pyftpdlib.dot proftpd.dot\n"
                "misstep diff old.mmd new.mmd --suite tests.jsonl --report diff.html"});

}  // namespace
}  // namespace misstep::cli
