#include "cli/command.hpp"
#include "cli/options/report_files.hpp"
#include "cli/verdict.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/cluster/shards.hpp"

namespace misstep::cli {
namespace {

class Merge final : public Command {
 public:
  void declare(Options& options) override {
    options.argument("RESULTS", results_, "What each `misstep test --shard I/N --json` printed");
    options.add("--same-system", same_system_,
                "Shards that ran other commands or addresses still ran one system");
    reports_.declare(options);
  }

  Status run(const Context& context) override {
    reports_.open();
    const Merged merged = merge_shards(results_, same_system_);
    print(context.json ? merged.json : merged.text);
    return reports_.write(
        {.command = "merge", .subject = results_[0], .status = status_of(merged.verdict), .text = [&] {
           return merged.text;
         }});
  }

 private:
  std::vector<std::string> results_;
  bool same_system_ = false;
  ReportFiles reports_;
};

const Registered<Merge> kMerge({.name = "merge",
                                .summary = "Join the results of a suite's shards into one verdict",
                                .example = "misstep merge shard-*.json"});

}  // namespace
}  // namespace misstep::cli
