#pragma once

#include <simdjson.h>

#include <deque>
#include <set>
#include <span>
#include <string>

#include "misstep/formats/log/builder.hpp"

namespace misstep {

/// Reads the spans and log records of OpenTelemetry: OTLP's JSON, and the spans that the console exporter of
/// its Python SDK prints. By default a trace is a case, and a span is an event at the time of its start.
class TelemetryReader {
 public:
  explicit TelemetryReader(LogBuilder& log);

  [[nodiscard]] static bool recognises(simdjson::dom::object document);
  /// `lines` has the line of each object in `document`, or one line for all.
  void read(simdjson::dom::object document, std::span<const std::size_t> lines);
  /// Throws if no record had a field that the options name.
  void finish();

 private:
  using Object = simdjson::dom::object;
  enum class Signal : std::uint8_t { kOther, kSpan, kLog };

  void walk(Object node, Signal signal, std::optional<Object> resource);
  void add(Object item, Signal signal, std::optional<Object> resource, std::size_t line);
  [[nodiscard]] std::string_view text_of(simdjson::dom::element value);
  [[nodiscard]] std::string_view field(Object item, std::optional<Object> resource, std::string_view name);
  void list_fields(Object node);

  LogBuilder& log_;
  const LogOptions& options_;
  std::span<const std::size_t> lines_;
  std::size_t objects_passed_ = 0;
  std::deque<std::string> texts_;    // of the record's values that are no strings
  std::set<std::string> never_met_;  // of the fields that the options name
  Names met_;                        // the fields of the records, for as long as one is missing
  LogRecord record_;
  std::uint64_t skipped_ = 0;
};

}  // namespace misstep
