#include "misstep/report/reduction.hpp"

#include <fmt/core.h>

#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"

namespace misstep {
namespace {

std::string standing(const FileReduction& result) {
  const Reduction& reduction = result.reduction;
  if (result.flaky) return "The test is flaky: it accepted this file once, and then did not.";
  if (!reduction.finished) return "Stopped early: this is the best file so far.";
  if (reduction.minimal_in.empty()) return "No pass finds a smaller file that the test accepts in time.";
  std::string text =
      fmt::format("It is 1-minimal: without any one {} it is not interesting.", reduction.minimal_in);
  if (!reduction.grammar.empty())
    text +=
        fmt::format("\nFiles that break a rule of {} which the input keeps do not count.", reduction.grammar);
  return text;
}

}  // namespace

std::string reduction_text(const FileReduction& result) {
  std::string text = fmt::format("Wrote {} after {} of the test in {}.\n",
                                 result.output == "-" ? "the result" : printable(result.output),
                                 counted(result.runs, "run"), duration_text(result.seconds));
  for (const Reduction::Size& size : result.reduction.sizes) {
    text +=
        fmt::format("  {:<10} {:>11} -> {}\n", size.unit + "s", grouped(size.before), grouped(size.after));
  }
  return text + standing(result) + "\n";
}

std::string reduction_json(const FileReduction& result) {
  const Reduction& reduction = result.reduction;
  Json sizes = Json::object();
  for (const Reduction::Size& size : reduction.sizes)
    sizes[size.unit + "s"] = {{"before", size.before}, {"after", size.after}};
  return json_line({{"runs", result.runs},
                    {"before", reduction.sizes.front().before},
                    {"after", reduction.sizes.front().after},
                    {"sizes", sizes},
                    {"format", reduce_format_names()[static_cast<std::size_t>(reduction.format)]},
                    {"output", result.output},
                    {"finished", reduction.finished},
                    {"flaky", result.flaky},
                    {"minimal", !reduction.minimal_in.empty()},
                    {"minimal_in", reduction.minimal_in.empty() ? Json() : Json(reduction.minimal_in)},
                    {"grammar", reduction.grammar.empty() ? Json() : Json(reduction.grammar)},
                    {"seconds", result.seconds},
                    {"test_seconds", result.test_seconds}});
}

}  // namespace misstep
