#include "cli/options/load_model.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "cli/front.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/hierarchy_file.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/formats/plain_model.hpp"

namespace misstep::cli {

Model load_model(const std::string& path) {
  if (const Model* const held = front().model(path)) return *held;
  Model model = read_model(path, front().constants);
  for (const std::string& text : model.notes) note(printable(text));
  return model;
}

PlainModel load_finite_model(const std::string& path, const Budget& budget) {
  PlainModel model = plain_model(load_model(path), budget);
  if (model.cut_off.empty()) return model;
  throw InputError({model.file},
                   "this chart has too many states to lay out. If a counter has no bound, declare its "
                   "range in a comment such as \"vars: n: 0..9 = 0\"");
}

Hierarchy load_hierarchy(const std::string& path) {
  Hierarchy hierarchy = read_hierarchy(load_model(path));
  for (Id module = 0; module < hierarchy.top(); ++module) {
    for (const std::string& text : hierarchy[module].notes) note(printable(text));
  }
  return hierarchy;
}

void declare_constants(Options& options) {
  if (std::ranges::count(options.entries(), "--constant", &Options::Entry::names) > 0) return;
  options.add("--constant NAME=VALUE", front().constants, "Give a chart's named constant its value");
}

void MachineArguments::declare(Options& options) {
  options.choice("--undrawn MEANING", undrawn_, {"open", "ignored", "refused"},
                 "What an event means in a state that does not draw it (default: as the model says)");
  options.choice("--observe WHAT", observe_, {"outputs", "states"},
                 "What a reply is: the step's output (default), or the active innermost states");
  options.choice("--timers KIND", timers_, {"inputs", "real"},
                 "A timer is an input (default), or something to wait for");
  declare_constants(options);
}

MachineOptions MachineArguments::options(Observe observe) const {
  MachineOptions options{.observe = observe_ == "states" ? Observe::kStates : observe,
                         .real_timers = timers_ == "real"};
  if (undrawn_ == "open") options.undrawn = Undrawn::kOpen;
  if (undrawn_ == "ignored") options.undrawn = Undrawn::kIgnored;
  if (undrawn_ == "refused") options.undrawn = Undrawn::kRefused;
  return options;
}

}  // namespace misstep::cli
