#include "misstep/report/cases/following.hpp"

#include <fmt/core.h>

#include <array>

#include "misstep/base/text.hpp"
#include "misstep/formats/json.hpp"

namespace misstep {

std::string live_violation_text(const std::string& path, const LiveViolation& violation) {
  constexpr std::array kWordings{"unexpected", "unfinished after", "expired after"};
  std::string expected = list_some(violation.expected);
  if (violation.could_end) expected += expected.empty() ? "the end" : ", or the end";
  return fmt::format("{}:{}: {}{} `{}`{}\n", printable(path), violation.line,
                     violation.of.empty() ? "" : "case " + printable(violation.of) + ": ",
                     kWordings[static_cast<std::size_t>(violation.kind)], printable(violation.event),
                     expected.empty() ? "" : "; expected: " + expected);
}

std::string live_violation_json(const LiveViolation& violation) {
  constexpr std::array kKinds{"unexpected", "unfinished", "expired"};
  return json_line({{"case", violation.of},
                    {"line", violation.line},
                    {"violation", kKinds[static_cast<std::size_t>(violation.kind)]},
                    {"event", violation.event},
                    {"expected", violation.expected},
                    {"could_end", violation.could_end}});
}

std::string following_text(const FollowedCases& result) {
  std::string text =
      fmt::format("{} in {} of {} ({})", counted(result.violations, "violation"), grouped(result.deviating),
                  counted(result.cases, "case"), counted(result.events, "event"));
  if (result.undecided > 0) text += fmt::format("; {} undecided", grouped(result.undecided));
  if (result.open > 0) text += fmt::format("; {} still open", grouped(result.open));
  if (result.unread) text += "\nThe watch stopped before it had read all of the log.";
  if (result.forgotten > 0) {
    text += fmt::format(
        "\nAn event that came over {} finished cases after the end of its own may have counted as a new "
        "case.",
        grouped(FollowedCases::kRemembered));
  }
  return text;
}

}  // namespace misstep
