#include "cli/options/learn_options.hpp"

#include "cli/options/load_model.hpp"
#include "misstep/formats/input_list.hpp"

namespace misstep::cli {

void LearnArguments::declare(Options& options) {
  options.add("--inputs LIST", lists_, "The inputs: 'coin,push,ACK(V,V,0)'. By default the adapter's");
  options.add("--inputs-from MODEL", inputs_from_, "Take the inputs from this model");
  options.choice("--algorithm NAME", algorithm_, {"tree", "lstar"},
                 "The observation tree (default), or Angluin's L*");
  options.add("--max-states N", options_.max_states,
              "The system has at most N states: prove the model exact");
  options.add("--extra-states K", options_.extra_states,
              "Prove it exact for K states more (default: 1 for most models)");
  options.add("--effort F", options_.effort, "Run F times as many random tests before stopping (default 1)");
  options.add("--reset-cost C", options_.reset_cost, "The price of a reset, in inputs (default 1)");
  options.add("--from MODEL", from_, "Look for the states of this earlier model first");
  options.add("--cache FILE", options_.cache, "Keep every answer in this file, and resume from it");
  options.add("--repeat N", options_.repeat, "Ask everything N times or more, and take the majority");
  box_.declare(options);
}

std::optional<Names> LearnArguments::inputs() const {
  if (inputs_from_.empty() && lists_.empty()) return std::nullopt;
  Names names;
  if (!inputs_from_.empty()) names = load_model(inputs_from_).inputs;
  for (const std::string& list : lists_) {
    for (const std::string& name : parse_input_list(list)) names.add(name);
  }
  return names;
}

LearningJob LearnArguments::job(const Context& context, const std::string& output) const {
  LearningJob job{box_.options(context), inputs(), options_, context.jobs, output};
  if (!job.system.given())
    throw UsageError("name the system: -- COMMAND, --tcp HOST:PORT, --adapter FILE or --against MODEL");
  if (algorithm_ == "lstar") job.options.algorithm = LearnOptions::Algorithm::kLStar;
  job.options.seed = context.seed;
  if (!from_.empty()) job.options.from = load_model(from_);
  return job;
}

}  // namespace misstep::cli
