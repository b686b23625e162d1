#include "misstep/formats/log/log_file.hpp"

#include <algorithm>

#include "misstep/base/text.hpp"
#include "misstep/formats/log/readers.hpp"

namespace misstep {
namespace {

std::string format_of(const std::string& path, const LogOptions& options) {
  if (!options.pattern.empty()) {
    if (!options.format.empty()) throw UsageError("give --format or --pattern, not both");
    return "pattern";
  }
  if (!options.format.empty()) return options.format;
  static const std::map<std::string, std::string> kFormats{
      {".txt", "events"}, {".trace", "events"}, {".seq", "sequences"}, {".csv", "csv"},
      {".tsv", "csv"},    {".jsonl", "jsonl"},  {".ndjson", "jsonl"},  {".json", "jsonl"},
      {".xes", "xes"},    {".strace", "strace"}};
  const std::string extension = extension_of(path);
  if (kFormats.contains(extension)) return kFormats.at(extension);
  if (extension.empty() && options.event.empty() && options.cases.empty()) return "events";
  throw InputError({path}, "cannot tell the format of this log from its name; give --format or --pattern");
}

void read_file(const std::string& format, LogBuilder& log) {
  const LogOptions& options = log.options();
  if (format == "events" || format == "sequences") {
    if (!options.event.empty() || !options.cases.empty() || !options.label.empty() || !options.time.empty()) {
      log.fail(0,
               "plain events have no fields; give --format or --pattern, or drop --event, --case, --label "
               "and --time");
    }
    return read_plain_events(log, format == "sequences");
  }
  if (format == "pattern") return read_by_pattern(log);
  if (format == "csv") return read_csv_log(log);
  if (format == "jsonl") return read_json_log(log);
  if (format == "xes") return read_xes(log);
  if (format == "strace") return read_strace(log);
  throw UsageError(excerpt(format) + " is not a format of logs");
}

}  // namespace

Log read_log(std::span<const std::string> paths, const LogOptions& options, const Budget& budget) {
  LogBuilder log(options, paths.size() > 1, budget);
  for (const std::string& path : paths) {
    const std::string format = format_of(path, options);
    log.begin_file(path);
    read_file(format, log);
    log.end_file();
  }
  return log.finish();
}

std::map<std::uint32_t, std::string> quote_lines(const Log& log, const std::set<std::uint32_t>& wanted,
                                                 const std::string& encoding) {
  std::map<std::uint32_t, std::string> quoted;
  for (auto line = wanted.begin(); line != wanted.end();) {
    const Log::File& file = log.file_of(*line);
    const auto end =
        std::find_if(line, wanted.end(), [&](std::uint32_t at) { return &log.file_of(at) != &file; });
    if (!file.kept_text.empty()) {
      const std::vector<std::string_view> kept = split(file.kept_text, '\n');
      for (; line != end && *line - file.lines_before < kept.size(); ++line) {
        quoted[*line] = kept[*line - file.lines_before - 1];
      }
    } else if (file.has_records) {
      LineReader reader(file.path, encoding);
      for (std::string_view text; line != end && reader.next(text);) {
        if (reader.number() == *line - file.lines_before) quoted[*line++] = text;
      }
    }
    line = end;
  }
  return quoted;
}

}  // namespace misstep
