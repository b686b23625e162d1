#include "misstep/formats/nets/net_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "misstep/base/error.hpp"
#include "misstep/base/input_file.hpp"
#include "misstep/base/text.hpp"
#include "misstep/formats/nets/bpmn.hpp"
#include "misstep/formats/nets/pnml.hpp"

namespace misstep {
namespace {

bool fits_pattern(std::string_view name, std::string_view pattern) {
  return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1)) : name == pattern;
}

void make_silent(PetriNet& net, const std::string& pattern, const std::string& path) {
  const auto fits = [&](const PetriNet::Transition& each) { return fits_pattern(each.name, pattern); };
  if (std::ranges::none_of(net.transitions, fits)) {
    throw InputError({path}, fmt::format("`silent` names {}, but the transitions are {}", excerpt(pattern),
                                         list_some(net.events.all(), 50)));
  }
  const Names events = std::exchange(net.events, {});
  for (PetriNet::Transition& each : net.transitions)
    each.event = each.event == kNone || fits(each) ? kNone : net.events.add(events[each.event]);
}

}  // namespace

bool is_net_file(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension != ".xml") return extension == ".pnml" || extension == ".bpmn" || extension == ".bpmn2";
  const std::string root = import::parse_xml(read_bytes(path), path).name;
  return root == "pnml" || root == "definitions";
}

PetriNet read_net(const std::string& path, const NetOptions& options) {
  const import::XmlElement root = import::parse_xml(read_bytes(path), path);
  const bool is_process = root.name == "definitions";
  if (!is_process && root.name != "pnml") {
    throw InputError({path, root.line},
                     "expected a <pnml> document or BPMN's <definitions>, found " + excerpt(root.name));
  }
  if (is_process ? !options.initial.empty() || !options.finals.empty() : !options.process.empty())
    throw InputError({path}, "`initial` and `final` are for a net in PNML, and `process` is for BPMN");
  PetriNet net =
      is_process ? net_of_process(read_bpmn(root, path, options.process)) : read_pnml(root, path, options);
  for (const std::string& pattern : options.silent) make_silent(net, pattern, path);
  return net;
}

}  // namespace misstep
