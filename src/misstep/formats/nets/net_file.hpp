#pragma once

#include <string>
#include <vector>

#include "misstep/spec/petri_net.hpp"

namespace misstep {

/// What a net's file leaves out, or should not say.
struct NetOptions {
  std::string initial;              ///< a marking like "start,free=2", by the places' ids or names
  std::vector<std::string> finals;  ///< likewise
  std::vector<std::string> silent;  ///< names of transitions that no log shows; one may end in `*`
  std::string process;              ///< the id or name of one of a BPMN file's processes or pools

  [[nodiscard]] bool empty() const {
    return initial.empty() && finals.empty() && silent.empty() && process.empty();
  }
};

/// Whether the file is PNML or BPMN, by its extension; for `.xml`, by its first element.
[[nodiscard]] bool is_net_file(const std::string& path);
/// Reads a net in PNML, or a process in BPMN as the net that behaves like it.
[[nodiscard]] PetriNet read_net(const std::string& path, const NetOptions& options = {});

}  // namespace misstep
