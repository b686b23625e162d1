#include "misstep/formats/log/telemetry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "misstep/base/text.hpp"
#include "misstep/formats/log/fields.hpp"

namespace misstep {
namespace {

namespace dom = simdjson::dom;
using FieldNames = std::span<const std::string_view>;

/// The lists that lead from a document to its spans or log records, by their names now and in older versions.
bool is_batch(std::string_view key) {
  static constexpr std::array<std::string_view, 10> kBatches{
      "resourceSpans", "scopeSpans", "instrumentationLibrarySpans", "resource_spans", "scope_spans",
      "resourceLogs",  "scopeLogs",  "instrumentationLibraryLogs",  "resource_logs",  "scope_logs"};
  return std::ranges::count(kBatches, key) > 0;
}

constexpr std::array<std::string_view, 1> kSpanNames{"name"};
constexpr std::array<std::string_view, 4> kLogNames{"eventName", "event_name", "event.name", "body"};
constexpr std::array<std::string_view, 3> kTraceIds{"traceId", "trace_id", "context.trace_id"};
constexpr std::array<std::string_view, 3> kSpanTimes{"startTimeUnixNano", "start_time_unix_nano",
                                                     "start_time"};
constexpr std::array<std::string_view, 4> kLogTimes{"timeUnixNano", "time_unix_nano", "observedTimeUnixNano",
                                                    "observed_time_unix_nano"};
constexpr std::size_t kMostListed = 200;

std::size_t objects_in(dom::element value) {
  std::size_t count = value.is_object() ? 1 : 0;
  if (dom::object members; value.get(members) == simdjson::SUCCESS) {
    for (const auto member : members) count += objects_in(member.value);
  } else if (dom::array items; value.get(items) == simdjson::SUCCESS) {
    for (const dom::element item : items) count += objects_in(item);
  }
  return count;
}

/// A member, or one further in, as in "status.code".
std::optional<dom::element> member_at(dom::object node, std::string_view path) {
  if (dom::element found; node[path].get(found) == simdjson::SUCCESS) return found;
  const std::size_t dot = path.find('.');
  dom::object inner;
  if (dot == std::string_view::npos || node[path.substr(0, dot)].get(inner) != simdjson::SUCCESS)
    return std::nullopt;
  return member_at(inner, path.substr(dot + 1));
}

/// OTLP lists attributes as keys and values; the console exporter makes an object of them.
std::optional<dom::element> attribute_of(dom::object node, std::string_view name) {
  if (dom::object members; node["attributes"].get(members) == simdjson::SUCCESS)
    return member_at(members, name);
  dom::array entries;
  if (node["attributes"].get(entries) != simdjson::SUCCESS) return std::nullopt;
  for (const dom::element entry : entries) {
    std::string_view key;
    dom::element value;
    if (entry["key"].get(key) == simdjson::SUCCESS && key == name &&
        entry["value"].get(value) == simdjson::SUCCESS)
      return value;
  }
  return std::nullopt;
}

}  // namespace

TelemetryReader::TelemetryReader(LogBuilder& log) : log_(log), options_(log.options()) {
  never_met_.insert(options_.cases.begin(), options_.cases.end());
  never_met_.insert({options_.event, options_.label});
  never_met_.erase("");
  never_met_.erase("none");
  if (options_.times.size() > 1) log_.fail(0, "OpenTelemetry has its times in one field; give `time` once");
  if (options_.times.empty() || options_.times[0] != "none") log_.use_times({{"time"}});
  log_.hide_lines();
}

bool TelemetryReader::recognises(Object document) {
  for (const auto member : document) {
    if (is_batch(member.key) || member.key == "resourceMetrics") return member.value.is_array();
  }
  return member_at(document, "context.span_id") && member_at(document, "start_time");
}

void TelemetryReader::read(Object document, std::span<const std::size_t> lines) {
  lines_ = lines;
  objects_passed_ = 0;
  walk(document, member_at(document, "context.span_id") ? Signal::kSpan : Signal::kOther, std::nullopt);
}

void TelemetryReader::walk(Object node, Signal signal, std::optional<Object> resource) {
  const std::size_t line = lines_[std::min(objects_passed_++, lines_.size() - 1)];
  if (Object own; node["resource"].get(own) == simdjson::SUCCESS) resource = own;
  if (signal != Signal::kOther) add(node, signal, resource, line);
  if (signal != Signal::kOther && lines_.size() == 1) return;
  for (const auto [key, value] : node) {
    const Signal inner = key == "spans"                                ? Signal::kSpan
                         : key == "logRecords" || key == "log_records" ? Signal::kLog
                                                                       : Signal::kOther;
    dom::array items;
    if ((inner == Signal::kOther && !is_batch(key)) || value.get(items) != simdjson::SUCCESS) {
      if (lines_.size() > 1) objects_passed_ += objects_in(value);
      continue;
    }
    for (const dom::element item : items) {
      if (!item.is_object()) log_.fail(line, fmt::format("{} must be a list of objects", excerpt(key)));
      walk(item.get_object().value_unsafe(), inner, resource);
    }
  }
}

/// OTLP wraps a value by its type, as in {"stringValue": "pay"}.
std::string_view TelemetryReader::text_of(dom::element value) {
  if (Object wrapper; value.get(wrapper) == simdjson::SUCCESS && wrapper.size() <= 1) {
    if (wrapper.size() == 0) return {};
    if (wrapper.begin().key().ends_with("alue")) value = wrapper.begin().value();
  }
  if (value.is_null()) return {};
  return value.is_string() ? trim(value.get_string().value_unsafe())
                           : texts_.emplace_back(simdjson::minify(value));
}

std::string_view TelemetryReader::field(Object item, std::optional<Object> resource, std::string_view name) {
  std::optional<dom::element> value = member_at(item, name);
  if (!value) value = attribute_of(item, name);
  if (!value && resource) value = attribute_of(*resource, name);
  if (value && !never_met_.empty()) never_met_.erase(std::string(name));
  return value ? text_of(*value) : std::string_view{};
}

void TelemetryReader::list_fields(Object node) {
  for (const auto [key, value] : node) {
    if (key != "attributes") met_.add(key);
  }
  if (Object members; node["attributes"].get(members) == simdjson::SUCCESS) list_fields(members);
  if (dom::array entries; node["attributes"].get(entries) == simdjson::SUCCESS) {
    for (const dom::element entry : entries) {
      if (std::string_view key; entry["key"].get(key) == simdjson::SUCCESS) met_.add(key);
    }
  }
}

void TelemetryReader::add(Object item, Signal signal, std::optional<Object> resource, std::size_t line) {
  const bool is_span = signal == Signal::kSpan;
  if (is_span && log_.follows() && options_.times.empty()) {
    log_.fail(line,
              "spans are exported when they end, so they do not arrive in the order of their starts; "
              "give `time none` to follow them as they arrive");
  }
  // OTLP writes a time that is not known as 0.
  const auto chosen = [&](const std::string& given, FieldNames usual) {
    if (!given.empty()) return field(item, resource, given);
    for (const std::string_view name : usual) {
      if (const std::string_view text = field(item, resource, name); !text.empty() && text != "0")
        return text;
    }
    return std::string_view{};
  };
  texts_.clear();
  record_.event = chosen(options_.event, is_span ? FieldNames(kSpanNames) : kLogNames);
  record_.label = chosen(options_.label, {});
  record_.keys.clear();
  if (options_.cases.empty()) record_.keys.push_back(chosen("", kTraceIds));
  for (const std::string& key : options_.cases) {
    if (key != "none") record_.keys.push_back(chosen(key, {}));
  }
  if (const std::string time = options_.times.empty() ? "" : options_.times[0]; time != "none")
    record_.times.assign(1, chosen(time, is_span ? FieldNames(kSpanTimes) : kLogTimes));
  if (!never_met_.empty() && met_.size() < kMostListed) {
    list_fields(item);
    if (resource) list_fields(*resource);
  }
  const bool lacks_key =
      std::ranges::any_of(options_.cases, [&](const auto& key) { return never_met_.contains(key); });
  if (lacks_key && options_.expected.find(record_.event) != kNone) finish();
  if (record_.event.empty() || !has_case(record_, log_, line)) {
    ++skipped_;
    return;
  }
  log_.add(record_, line);
}

void TelemetryReader::finish() {
  if (!never_met_.empty() && !met_.empty()) {
    log_.fail(0, fmt::format("there is no field {}; the fields are {}", excerpt(*never_met_.begin()),
                             list_some(met_.all(), 50)));
  }
  if (skipped_ > 0)
    log_.note(0, fmt::format("skipped {} without an event or a case", counted(skipped_, "record")));
}

}  // namespace misstep
