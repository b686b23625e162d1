#include "misstep/model/log.hpp"

#include <algorithm>

namespace misstep {

std::uint32_t Log::line_of(const Case& of, Id at) const {
  return of.size == 0 ? of.line : lines[of.first + std::min(at, of.size - 1)];
}

const Log::File& Log::file_of(std::uint32_t line) const {
  return *(std::ranges::lower_bound(files.begin() + 1, files.end(), line, {}, &File::lines_before) - 1);
}

Location Log::where(std::uint32_t line) const {
  const File& file = file_of(line);
  return {file.path, line - file.lines_before};
}

Log make_log(const std::vector<std::vector<std::string>>& cases,
             const std::vector<std::vector<std::string>>& labels) {
  const auto size = [](const std::vector<std::string>& names) { return names.size(); };
  if (!labels.empty() && !std::ranges::equal(cases, labels, {}, size, size)) {
    throw UsageError("give one label for each event");
  }
  Log log;
  log.files.push_back({.path = "<cases>"});
  for (const std::vector<std::string>& events : cases) {
    const auto number = static_cast<std::uint32_t>(log.cases.size() + 1);
    log.cases.push_back(
        {std::to_string(number), static_cast<Id>(log.events.size()), static_cast<Id>(events.size()), number});
    for (const std::string& event : events) {
      log.events.push_back(log.names.add(event));
      log.lines.push_back(number);
    }
  }
  for (const std::vector<std::string>& names : labels) {
    for (const std::string& label : names)
      log.event_labels.push_back(label.empty() ? kNone : log.labels.add(label));
  }
  return log;
}

}  // namespace misstep
