#include <fmt/core.h>
#include <re2/re2.h>

#include "misstep/base/text.hpp"
#include "misstep/formats/log/fields.hpp"
#include "misstep/formats/log/readers.hpp"

namespace misstep {
namespace {

/// RE2 knows named groups only as `(?P<name>`; most other engines write `(?<name>`.
std::string in_re2_syntax(std::string pattern) {
  RE2::GlobalReplace(&pattern, R"(((?:^|[^\\])(?:\\\\)*\(\?)(<\w))", R"(\1P\2)");
  return pattern;
}

/// A group without a name is called by its number.
std::vector<std::string> group_names(const RE2& pattern) {
  std::vector<std::string> names;
  for (int group = 1; group <= pattern.NumberOfCapturingGroups(); ++group) {
    const auto named = pattern.CapturingGroupNames().find(group);
    names.push_back(named != pattern.CapturingGroupNames().end() ? named->second : std::to_string(group));
  }
  return names;
}

}  // namespace

void read_by_pattern(LogBuilder& log) {
  const RE2 pattern(in_re2_syntax(log.options().pattern), RE2::Quiet);
  if (!pattern.ok()) throw UsageError("`pattern` is not a regular expression: " + printable(pattern.error()));
  const std::vector<std::string> names = group_names(pattern);
  if (!find_event_field(names, log.options())) {
    throw UsageError("`pattern` has no group for the event; write one as in (?P<event>open|close)");
  }
  Fields fields(names, "group", log, 0);
  if (fields.keys().empty() && log.options().cases.empty() && pattern.NamedCapturingGroups().size() > 1)
    log.note(0, "the whole log is one case; `case` names the group of the cases");

  std::vector<re2::StringPiece> groups(names.size() + 1);
  const auto group = [&](std::size_t field) {
    return std::string_view(groups[field + 1].data(), groups[field + 1].size());
  };
  std::uint64_t matched = 0;
  std::uint64_t skipped = 0;
  log.for_each_line([&](std::string_view line, std::size_t number) {
    if (!pattern.Match({line.data(), line.size()}, 0, line.size(), RE2::UNANCHORED, groups.data(),
                       static_cast<int>(groups.size())) ||
        group(fields.event()).empty()) {
      skipped += trim(line).empty() ? 0 : 1;
      return;
    }
    ++matched;
    log.add(fields.record(group), number);
  });
  if (matched == 0 && skipped > 0)
    log.fail(0, fmt::format("the pattern matches no line of the {} here", grouped(skipped)));
  log.skipped(skipped, "the pattern");
}

}  // namespace misstep
