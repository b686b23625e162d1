#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "misstep/formats/nusmv/smv.hpp"

namespace misstep::smv {

/// The name of a module, and a reference as it is printed there.
using Use = std::pair<std::string, std::string>;

struct Flattening {
  struct Missing {
    Use use;
    std::size_t line = 0;
    /// A word of PSL may be a keyword, and NuSMV does not look at an argument that is never used.
    bool tolerated = false;
    bool assigned = false;
  };

  /// The statements of all instances, under their full names. Arrays stay whole, and types are not resolved.
  /// With processes it does not mean the same, as they take turns.
  Module flat;
  bool has_processes = false;
  /// The modules that have an instance. Nothing in the others is checked.
  std::set<std::string> instantiated;
  /// As `dependencies` gives it.
  std::vector<std::size_t> order;

  /// What each reference became in each instance of its module, as printed.
  std::map<Use, std::vector<std::string>> images;
  /// The declared type of each variable and element among those.
  std::map<std::string, Expr> types;
  /// The values of enumerations and CONSTANTS.
  std::set<std::string> values;
  /// The arrays that get an index which is not constant.
  std::set<Use> indexed;

  /// The references that name nothing, or an element out of range, or no variable where they are assigned.
  std::vector<Missing> missing;
  /// Symbolic constants in use that are not among `values`.
  std::set<std::string> missing_values;
};

/// The most statements and nodes that `flatten` visits.
inline constexpr std::size_t kMaxFlatSize = 20'000'000;

/// Instantiates the modules from the root down, as NuSMV does: an argument that is a reference is passed by
/// reference, and any other becomes a define. Throws `InputError` about `file` for all that is wrong but a
/// missing name: an unknown or recursive module, a name that is declared or assigned twice, a circular value.
[[nodiscard]] Flattening flatten(const Program& program, const std::string& file);

}  // namespace misstep::smv
