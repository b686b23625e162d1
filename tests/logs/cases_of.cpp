#include "logs/cases_of.hpp"

#include "misstep/base/text.hpp"
#include "support/program.hpp"

namespace misstep {

std::string cases_of(const std::vector<std::pair<std::string, std::string>>& named,
                     const LogOptions& options) {
  const Files files;
  std::vector<std::string> paths;
  paths.reserve(named.size());
  for (const auto& [name, text] : named) paths.push_back(files.add(name, text));
  std::vector<std::string> cases;
  const std::string error = error_of([&] {
    const Log log = read_log(paths, options);
    for (const Log::Case& of : log.cases) {
      cases.push_back(of.name + ":");
      for (Id at = of.first; at < of.first + of.size; ++at) {
        cases.back() += " " + log.names[log.events[at]];
        if (!log.event_labels.empty() && log.event_labels[at] != kNone)
          cases.back() += "@" + log.labels[log.event_labels[at]];
      }
    }
  });
  return replace_all(error.empty() ? join(cases, "; ") : error, files.path(""), "");
}

std::string cases_of(const std::string& name, std::string_view text, const LogOptions& options) {
  return cases_of({{name, std::string(text)}}, options);
}

}  // namespace misstep
