#pragma once

#include <string>
#include <vector>

#include "misstep/model/model.hpp"

namespace misstep {

/// A model and the modules inside its states, each held once however often it is used.
///
/// An edge into a superstate enters its module's initial state. An edge out leaves from any of the module's
/// accepting states, and only there may a run end. Variables and the stack are shared by all modules.
struct Hierarchy {
  struct Module {
    Model model;
    std::vector<Id> inner;  ///< by state: the module inside it, or `kNone`
    std::string path;       ///< of its file, as the top model would name it; empty for the top
  };

  std::vector<Module> modules;  ///< each after those that it uses, so the top model is last
  Model::Kind kind = Model::Kind::kAcceptor;
  std::string variables;  ///< the declarations of all modules, each once

  [[nodiscard]] Id size() const { return static_cast<Id>(modules.size()); }
  [[nodiscard]] Id top() const { return size() - 1; }
  [[nodiscard]] const Model& operator[](Id module) const { return modules[module].model; }
};

/// `model` alone, whatever its states hold.
[[nodiscard]] Hierarchy single_module(Model model);

/// The states plus the edges of the flat model, without building it.
[[nodiscard]] double flat_size(const Hierarchy& hierarchy);

/// False only if the flat model is deterministic, whatever its guards. It is not built.
[[nodiscard]] bool may_have_choices(const Hierarchy& hierarchy);

}  // namespace misstep
