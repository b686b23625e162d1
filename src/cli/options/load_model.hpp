#pragma once

#include <string>

#include "cli/options/options.hpp"
#include "misstep/base/budget.hpp"
#include "misstep/machine/machine.hpp"
#include "misstep/model/hierarchy.hpp"

namespace misstep::cli {

/// Reads a model, and tells the user what the reader had to assume.
[[nodiscard]] Model load_model(const std::string& path);

/// The same, laid out, for a question about all states. A counter without a bound is an `InputError`.
[[nodiscard]] PlainModel load_finite_model(const std::string& path, const Budget& budget);
/// The same, with its modules as they are.
[[nodiscard]] Hierarchy load_hierarchy(const std::string& path);

/// Adds `--constant`, which holds for every model that the command loads.
void declare_constants(Options& options);

/// `--undrawn`, `--observe`, `--timers` and `--constant`: how a model is laid out.
class MachineArguments {
 public:
  void declare(Options& options);
  /// `observe` holds unless the user asked for states.
  [[nodiscard]] MachineOptions options(Observe observe = Observe::kOutputs) const;

 private:
  std::string undrawn_;
  std::string observe_;
  std::string timers_;
};

}  // namespace misstep::cli
