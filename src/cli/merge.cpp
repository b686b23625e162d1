#include "cli/command.hpp"
#include "cli/verdict.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/cluster/shards.hpp"

namespace misstep::cli {
namespace {

class Merge final : public Command {
 public:
  void declare(Options& options) override {
    options.argument("RESULTS", results_, "What each `misstep test --shard I/N --json` printed");
  }

  Status run(const Context& context) override {
    const Merged merged = merge_shards(results_);
    print(context.json ? merged.json : merged.text);
    return status_of(merged.verdict);
  }

 private:
  std::vector<std::string> results_;
};

const Registered<Merge> kMerge({.name = "merge",
                                .summary = "Join the results of a suite's shards into one verdict",
                                .example = "misstep merge shard-*.json"});

}  // namespace
}  // namespace misstep::cli
