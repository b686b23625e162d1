#include "cli/options/box_options.hpp"

namespace misstep::cli {

void BoxArguments::declare(Options& options) {
  options.add("--reset WORD", box_.reset_word, "Reset by sending this line, and not by a restart");
  options.add("--tcp HOST:PORT", box_.tcp, "Test a server that answers a line with a line");
  options.add("--adapter FILE", box_.adapter, "Test a program or server as this TOML file says");
  options.add("--against MODEL", box_.against, "Test another model, as a black box");
  options.add("--no-reset", box_.no_reset, "The system is started once and cannot be reset");
  options.add("--banner LINES", box_.banner_lines, "Ignore this many lines when the system starts");
  options.add("--reply-timeout SECONDS", box_.reply_seconds, "No reply in this time is SILENCE (default 2)");
  options.add("--start-timeout SECONDS", box_.start_seconds, "How long a start may take (default 10)");
  options.add("--max-reply BYTES", box_.reply_bytes, "Give up on a longer reply (default 1048576)");
}

BoxOptions BoxArguments::options(const Context& context) const {
  BoxOptions box = box_;
  box.command = context.tail;
  box.seed = context.seed;
  box.constants = front().constants;
  front().add_system(box);
  return box;
}

}  // namespace misstep::cli
