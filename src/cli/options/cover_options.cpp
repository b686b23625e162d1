#include "cli/options/cover_options.hpp"

namespace misstep::cli {

void CoverArguments::declare(Options& options) {
  options.choice("--criterion NAME", criterion_, {"transitions", "states", "conditions"},
                 "What to cover (default: transitions); conditions adds each atom of each guard both ways");
  options.add("--max-length N", cover_.max_length, "Give no test more than N inputs");
  options.add("--flatten", cover_.flatten, "Cover each module in every context, not just in one");
  options.add("--max-configurations N", cover_.max_configurations,
              "With variables, search about this many states with their values at most (default 1000000)");
}

std::vector<std::string> CoverArguments::names() {
  CoverArguments arguments;
  Options options;
  arguments.declare(options);
  std::vector<std::string> all;
  for (const Options::Entry& entry : options.entries()) all.push_back(entry.names);
  return all;
}

CoverOptions CoverArguments::options(const Context& context) const {
  CoverOptions options = cover_;
  options.criterion = criterion_ == "states"       ? Criterion::kStates
                      : criterion_ == "conditions" ? Criterion::kConditions
                                                   : Criterion::kTransitions;
  options.seed = context.seed;
  return options;
}

}  // namespace misstep::cli
