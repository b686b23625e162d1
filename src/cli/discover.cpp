#include "misstep/discover/discover.hpp"

#include <thread>
#include <tuple>

#include "cli/command.hpp"
#include "cli/options/log_options.hpp"
#include "misstep/base/output_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/report/cases/discovery.hpp"

namespace misstep::cli {
namespace {

class Discover final : public Command {
 public:
  void declare(Options& options) override {
    options.argument("LOG", logs_, "Cases of events, or recorded runs; - is standard input");
    options.add("-o,--output FILE", output_, "Where to write the model: DOT, or Mermaid for .mmd and .md");
    log_.declare(options);
    options.choice("--match WHAT", match_, {"inputs", "outputs", "both"},
                   "For recorded runs: find an acceptor with these as its events, and no Mealy machine");
    options.add("--keep-noise", discover_.keep_noise, "Leave nothing out, so that every case fits");
    options.add("--show N", show_, "The most traces, edits and deviations to print (3)");
  }

  Status run(const Context& context) override {
    const bool to_file = !output_.empty() && output_ != "-";
    check_model_output(output_);
    std::ignore = OutputFile(output_);  // so that a bad path costs no work
    LogOptions reading = log_.options();
    reading.runs = match_ == "inputs" ? Match::kInputs : match_ == "outputs" ? Match::kOutputs : Match::kBoth;
    reading.outputs_optional = match_.empty();
    discover_.acceptor = !match_.empty();
    discover_.jobs = context.jobs.value_or(std::thread::hardware_concurrency());
    const Discovery discovery = discover(load_log(logs_, reading, context.budget), discover_, context.budget);

    clear_progress();
    if (to_file || !context.json) write_model(discovery.model(), output_, discovery_remarks(discovery));
    const ExplanationView view{show_, reading.encoding};
    front().offer_text([&] { return discovery_text(discovery, to_file ? output_ : "", view); });
    if (context.json) {
      print(discovery_json(discovery, !to_file));
    } else if (to_file) {
      print(discovery_text(discovery, output_, view));
    } else {
      note(std::string(trim(discovery_text(discovery, "", view))));
    }
    return Status::kClean;
  }

 private:
  std::vector<std::string> logs_;
  std::string output_;
  LogArguments log_;
  std::string match_;
  DiscoverOptions discover_;
  std::uint32_t show_ = 3;
};

const Registered<Discover> kDiscover({.name = "discover",
                                      .summary = "Guess a model from logs or recorded runs",
                                      .example = "misstep discover tickets.csv -o tickets.dot\n"
                                                 "misstep discover runs.jsonl -o server.mmd"});

}  // namespace
}  // namespace misstep::cli
