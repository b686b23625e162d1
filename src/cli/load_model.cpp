#include "cli/load_model.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "cli/terminal.hpp"
#include "misstep/formats/hierarchy_file.hpp"
#include "misstep/formats/model_file.hpp"
#include "misstep/formats/plain_model.hpp"

namespace misstep::cli {
namespace {

Model with_notes_told(Model model) {
  for (const std::string& text : model.notes) note(text);
  return model;
}

}  // namespace

Model load_model(const std::string& path) { return with_notes_told(read_model(path, given_constants())); }

Model load_plain_model(const std::string& path, const Budget& budget) {
  return with_notes_told(plain_model(read_model(path, given_constants()), budget));
}

Model load_finite_model(const std::string& path, const Budget& budget) {
  Model model = load_plain_model(path, budget);
  if (model.cut_off.empty()) return model;
  throw InputError({model.file},
                   "a counter of this chart has no bound, so its states are not finite; declare its "
                   "range in a comment such as \"vars: n: 0..9 = 0\"");
}

Hierarchy load_hierarchy(const std::string& path) {
  Hierarchy hierarchy = read_hierarchy(read_model(path, given_constants()));
  for (const Hierarchy::Module& module : hierarchy.modules) {
    for (const std::string& text : module.model.notes) note(text);
  }
  return hierarchy;
}

std::vector<std::string>& given_constants() {
  static std::vector<std::string> constants;
  return constants;
}

void declare_constants(Options& options) {
  if (std::ranges::count(options.entries(), "--constant", &Options::Entry::names) > 0) return;
  options.add("--constant NAME=VALUE", given_constants(), "Give a chart's named constant its value");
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
