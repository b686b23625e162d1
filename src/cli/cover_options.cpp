#include "cli/cover_options.hpp"

#include <utility>

#include "misstep/formats/hierarchy_file.hpp"
#include "misstep/formats/model_file.hpp"

namespace misstep::cli {

void CoverArguments::declare(Options& options) {
  options.choice("--criterion NAME", criterion_, {"transitions", "states", "conditions"},
                 "What to cover (default: transitions); conditions adds each atom of each guard both ways");
  options.add("--max-length N", cover_.max_length, "Give no test more than N inputs");
  options.add("--flatten", cover_.flatten, "Cover each module in every context, not just in one");
  options.add("--max-configurations N", cover_.max_configurations,
              "With variables, search about this many states with their values at most (default 1000000)");
}

Cover CoverArguments::cover(const std::string& path, const Context& context, std::optional<double> reset_cost,
                            bool count_only) const {
  CoverOptions options = cover_;
  options.criterion = criterion_ == "states"       ? Criterion::kStates
                      : criterion_ == "conditions" ? Criterion::kConditions
                                                   : Criterion::kTransitions;
  options.reset_cost = reset_cost;
  options.count_only = count_only;
  options.seed = context.seed;
  Hierarchy hierarchy = read_hierarchy(read_model(path));
  for (const Hierarchy::Module& module : hierarchy.modules) {
    for (const std::string& text : module.model.notes) note(text);
  }
  return find_cover(std::move(hierarchy), options, context.budget);
}

}  // namespace misstep::cli
