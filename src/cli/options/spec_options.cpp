#include "cli/options/spec_options.hpp"

#include "cli/front.hpp"
#include "cli/options/load_model.hpp"
#include "misstep/base/budget.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/specification_file.hpp"
#include "misstep/spec/regex.hpp"

namespace misstep::cli {

void SpecOptions::declare(Options& options) {
  declare_constants(options);
  options.add("--regex TEXT", regex_, "The specification, as a regular expression: '(open read* close)*'");
  options.add("--ltl TEXT", ltl_, "The specification, as a formula: 'G (open -> F close)'");
  options.choice("--match WHAT", match_, {"inputs", "outputs", "both"},
                 "What the events are, for a machine with outputs; both is written coin/beep");
  options.add("--initial MARKING", net_.initial, "A net's initial marking, by its places: start,free=2");
  options.add("--final MARKING", net_.finals, "A final marking of a net, likewise");
  options.add("--silent NAME", net_.silent, "A transition or task that no log shows; NAME may end in *");
  options.add("--process NAME", net_.process, "The process or pool of a BPMN file that has several");
}

Specification SpecOptions::read(const std::string& path) const {
  if (int{!path.empty()} + int{regex_.has_value()} + int{ltl_.has_value()} != 1) {
    throw UsageError("give one specification: a file, --regex TEXT or --ltl TEXT");
  }
  if (!net_.empty()) {
    if (has_text())
      throw UsageError("--initial, --final, --silent and --process are for a net in PNML or BPMN");
    return {path, read_net(path, net_)};
  }
  if (regex_) return {"--regex", parse_regex(*regex_, {"--regex", 1})};
  if (ltl_) return {"--ltl", parse_formula(*ltl_, {"--ltl", 1})};
  if (const Specification* const held = front().specification(path)) return *held;
  return read_specification(path, front().constants);
}

Specification SpecOptions::load(const std::string& path) const {
  Specification specification = read(path);
  if (!match_.empty()) {
    specification.match = match_ == "inputs"    ? Match::kInputs
                          : match_ == "outputs" ? Match::kOutputs
                                                : Match::kBoth;
  }
  if (const Model* model = specification.model()) {
    for (const std::string& text : model->notes) note(printable(text));
  } else if (const PetriNet* net = specification.net()) {
    for (const std::string& text : net->notes) note(printable(text));
  }
  return specification;
}

}  // namespace misstep::cli
