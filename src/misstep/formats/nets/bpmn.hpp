#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "misstep/formats/import/xml.hpp"
#include "misstep/spec/petri_net.hpp"

namespace misstep {

/// A process of BPMN 2.0, as far as it bears on the order of its tasks.
struct BpmnProcess {
  enum class Kind : std::uint8_t {
    kTask,
    kScope,  ///< the process, a subprocess, or a call of a process in the same file
    kStart,
    kEvent,  ///< one that a token just passes, or ends in
    kTerminate,
    kThrowError,
    kBoundary,  ///< it interrupts its `host`
    kExclusive,
    kParallel,
    kInclusive,
  };
  enum class Condition : std::uint8_t { kAlways, kSometimes, kOtherwise };

  struct Node {
    Kind kind = Kind::kTask;
    std::string name;   ///< may be empty
    std::string title;  ///< for people: its name, or its element and id
    std::size_t line = 0;
    Id parent = kNone;
    Id end = 0;  ///< the nodes within it are those after it and before this one
    Id host = kNone;
    std::optional<std::string> error;  ///< the one that it throws or catches; "" for any
    Id least = 1;                      ///< how often an activity runs
    std::optional<Id> most = 1;
  };
  struct Flow {
    Id from = kNone;
    Id to = kNone;
    Condition condition = Condition::kAlways;
  };

  std::string file;
  std::vector<Node> nodes;  ///< the first is the process itself
  std::vector<Flow> flows;
};

/// Reads the process of that id or name, or of the pool with that name; without `wanted`, the only one that
/// has tasks and is not called. Throws `InputError` at an element whose meaning a net cannot have.
[[nodiscard]] BpmnProcess read_bpmn(const import::XmlElement& root, const std::string& path,
                                    const std::string& wanted);

/// The net whose events are the process's tasks, and whose final marking is the empty one. Data decide
/// nothing: every condition may hold or not. A scope ends by inhibitor arcs, and is interrupted
/// by reset arcs.
[[nodiscard]] PetriNet net_of_process(const BpmnProcess& process);

}  // namespace misstep
