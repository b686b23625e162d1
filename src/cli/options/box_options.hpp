#pragma once

#include "cli/command.hpp"
#include "misstep/box/open_box.hpp"

namespace misstep::cli {

/// The options of every command that takes a BOX.
class BoxArguments {
 public:
  void declare(Options& options);
  /// What the user asked for, with the command that followed `--`.
  [[nodiscard]] BoxOptions options(const Context& context) const;

 private:
  BoxOptions box_;
};

}  // namespace misstep::cli
