#include "cli/box_options.hpp"

namespace misstep::cli {

void BoxArguments::declare(Options& options) {
  options.add("--reset WORD", box_.reset_word, "Reset by sending this line, and not by a restart");
  options.add("--tcp HOST:PORT", box_.tcp, "Test a server that answers a line with a line");
  options.add("--adapter FILE", box_.adapter, "Test a program or server as this TOML file says");
  options.add("--against MODEL", box_.against, "Test another model, as a black box");
  options.add("--no-reset", box_.no_reset, "The system is started once and cannot be reset");
}

BoxOptions BoxArguments::options(const Context& context) const {
  BoxOptions box = box_;
  box.command = context.tail;
  box.seed = context.seed;
  return box;
}

}  // namespace misstep::cli
