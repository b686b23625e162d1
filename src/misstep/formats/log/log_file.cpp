#include "misstep/formats/log/log_file.hpp"

#include <algorithm>

#include "misstep/base/text.hpp"
#include "misstep/formats/log/readers.hpp"

namespace misstep {
namespace {

const std::map<std::string, std::string>& formats_by_extension() {
  static const std::map<std::string, std::string> kFormats{
      {".txt", "events"}, {".trace", "events"}, {".seq", "sequences"}, {".csv", "csv"},
      {".tsv", "csv"},    {".jsonl", "jsonl"},  {".ndjson", "jsonl"},  {".json", "jsonl"},
      {".xes", "xes"},    {".strace", "strace"}};
  return kFormats;
}

std::string format_of(const std::string& path, const LogOptions& options) {
  if (!options.pattern.empty()) {
    if (!options.format.empty()) throw UsageError("give `format` or `pattern`, not both");
    return "pattern";
  }
  if (!options.format.empty()) return options.format;
  const std::string extension = extension_of(numbered_file(path).stem);
  if (formats_by_extension().contains(extension)) return formats_by_extension().at(extension);
  if (extension_of(path).empty() && options.event.empty() && options.cases.empty()) return "events";
  throw InputError({path}, "cannot tell the format of this log from its name; give `format` or `pattern`");
}

void read_file(const std::string& format, LogBuilder& log) {
  const LogOptions& options = log.options();
  if (format == "events" || format == "sequences") {
    if (!options.event.empty() || !options.cases.empty() || !options.label.empty() ||
        !options.times.empty()) {
      log.fail(0,
               "plain events have no fields; give `format` or `pattern`, or drop `event`, `case`, `label` "
               "and `time`");
    }
    return read_plain_events(log, format == "sequences");
  }
  if (format == "pattern") return read_by_pattern(log);
  if (format == "csv") return read_csv_log(log);
  if (format == "jsonl") return read_json_log(log);
  if (format == "xes") return read_xes(log);
  throw UsageError(excerpt(format) + " is not a format of logs");
}

void read_files(std::span<const std::string> paths, LogBuilder& log) {
  std::vector<std::string> traces;
  for (const std::string& path : paths) {
    const std::string format = format_of(path, log.options());
    if (format == "strace") {
      traces.push_back(path);
      continue;
    }
    log.read_file(path, [&] { read_file(format, log); });
    log.require_events();
  }
  if (!traces.empty()) read_strace(traces, log);
}

}  // namespace

NumberedFile numbered_file(const std::string& path) {
  const std::size_t dot = path.rfind('.');
  const auto number = dot == std::string::npos ? std::nullopt : parse_integer(path.substr(dot + 1));
  return number ? NumberedFile{path.substr(0, dot), *number} : NumberedFile{path};
}

bool is_log_file(const std::string& path) {
  const std::string extension = extension_of(path);
  return formats_by_extension().contains(extension) && extension != ".txt" && extension != ".json";
}

Log read_log(std::span<const std::string> paths, const LogOptions& options, const Budget& budget) {
  LogBuilder log(options, paths.size() > 1, budget);
  read_files(paths, log);
  return log.finish();
}

bool follow_log(const std::string& path, const LogOptions& options, LogListener& listener,
                const Budget& budget) {
  if (format_of(path, options) == "xes")
    throw InputError({path}, "an XES file is written whole, so it cannot be followed");
  GrowingFile file(path, [&] { listener.idle(); }, budget);
  LogBuilder log(options, file, listener, budget);
  try {
    read_files({&path, 1}, log);
  } catch (const OutOfBudget&) {
    if (!file.stopped_waiting()) throw;
    return false;
  }
  return true;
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
