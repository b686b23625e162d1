#include "cli/options/log_options.hpp"
#include "cli/front.hpp"
#include "misstep/base/text.hpp"

namespace misstep::cli {

void LogArguments::declare(Options& options) {
  options.choice("--format FORMAT", log_.format, {"events", "sequences", "csv", "jsonl", "xes", "strace"},
                 "The format of the logs; by default the extension decides");
  options.add("--pattern REGEX", log_.pattern,
              "Read any text log, by the named groups event, case and label");
  options.add("--event FIELD", log_.event, "The field of the event, by name or column number");
  options.add("--case FIELD", log_.cases, "A field of the key that slices the log into cases; or none");
  options.add("--label FIELD", log_.label, "The field of the program point");
  options.add("--time FIELD", log_.times,
              "The field by which each case is sorted, or two for a date and a time of day; or none");
  options.choice("--date-order ORDER", log_.date_order, {"dmy", "mdy", "ymd"},
                 "How to read a date like 01/02/2024");
  options.choice("--header ANSWER", header_, {"yes", "no"},
                 "Whether a table with numbered columns has a header");
  options.choice("--quotes ANSWER", quotes_, {"yes", "no"},
                 "Whether double quotes in a table enclose cells; no makes them plain text");
  options.add("--lifecycle STAGE", log_.lifecycle,
              "Keep only events of this stage: start, complete, … (all)");
  options.add("--encoding NAME", log_.encoding, "The encoding of a text log, such as latin1 (UTF-8)");
}

LogOptions LogArguments::options() const {
  LogOptions given = log_;
  if (!header_.empty()) given.header = header_ == "yes";
  if (!quotes_.empty()) given.quotes = quotes_ == "yes";
  return given;
}

Log load_log(std::span<const std::string> paths, const LogOptions& options, const Budget& budget) {
  if (const Log* const held = front().log(paths[0])) return *held;
  Log log = read_log(paths, options, budget);
  for (const std::string& text : log.notes) note(printable(text));
  return log;
}

}  // namespace misstep::cli
