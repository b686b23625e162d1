#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/text.hpp"
#include "misstep/formats/log/readers.hpp"
#include "misstep/formats/xml_stream.hpp"

namespace misstep {
namespace {

/// The attributes of an event or a trace. Those nested in other attributes do not count.
struct Attributes {
  std::size_t line = 0;
  std::vector<std::pair<std::string, std::string>> entries;

  [[nodiscard]] const std::string* find(std::string_view key) const {
    const auto found = std::ranges::find_if(entries, [&](const auto& entry) { return entry.first == key; });
    return found == entries.end() ? nullptr : &found->second;
  }
};

class XesReader final : public XmlVisitor {
 public:
  explicit XesReader(LogBuilder& log)
      : log_(log),
        options_(log.options()),
        event_key_(options_.event.empty() ? "concept:name" : options_.event),
        timed_(!options_.times.empty() && options_.times[0] != "none") {
    if (timed_) log_.use_times({{options_.times[0]}});
  }

  void open(const XmlTag& tag) override {
    ++depth_;
    if (depth_ == 1 && tag.name != "log")
      log_.fail(tag.line, "expected an XES <log>, found " + excerpt(tag.name));
    if (depth_ == 2) {
      if (tag.name == "event") log_.fail(tag.line, "this event is outside any <trace>");
      in_trace_ = tag.name == "trace";
      in_defaults_ = tag.name == "global" && tag["scope"] != "trace";
      trace_ = {tag.line};
      events_.clear();
    } else if (depth_ == 3) {
      in_event_ = in_trace_ && tag.name == "event";
      if (in_event_) {
        events_.push_back({tag.line});
      } else {
        (in_defaults_ ? defaults_ : trace_).entries.emplace_back(tag["key"], trim(tag["value"]));
      }
    } else if (depth_ == 4 && in_event_) {
      events_.back().entries.emplace_back(tag["key"], trim(tag["value"]));
    }
  }

  void close(std::string_view /*name*/, std::string_view /*text*/) override {
    if (depth_-- == 2 && in_trace_) add_trace();
  }

 private:
  void add_trace() {
    log_.check();
    ++traces_;
    const std::string* const name = trace_.find("concept:name");
    const Id own = options_.cases.empty()
                       ? log_.new_case(name != nullptr ? *name : std::to_string(traces_), trace_.line)
                       : kNone;
    LogRecord record;
    for (const Attributes& event : events_) {
      record.event = required(event, event_key_, event.find(event_key_));
      record.keys.clear();
      for (const std::string& key : options_.cases) {
        if (key != "none") record.keys.push_back(required(event, key, case_attribute(event, key)));
      }
      const std::string* const label = event.find(options_.label.empty() ? "label" : options_.label);
      record.label = label != nullptr ? *label : std::string_view{};
      if (timed_) {
        time_.clear();
        for (const std::string& key : options_.times)
          time_.append(time_.empty() ? "" : " ").append(required(event, key, event.find(key)));
        record.times.assign(1, time_);
      }
      const std::string* stage = event.find("lifecycle:transition");
      if (stage == nullptr) stage = defaults_.find("lifecycle:transition");
      record.lifecycle = stage != nullptr ? *stage : std::string_view{};
      log_.add(own != kNone ? own : log_.keyed_case(record.keys, log_.place(event.line)), record, event.line);
    }
  }

  /// The trace's attribute, which may be written "case:key", or else the event's.
  [[nodiscard]] const std::string* case_attribute(const Attributes& event, std::string_view key) const {
    const std::string* const of_trace = trace_.find(key.starts_with("case:") ? key.substr(5) : key);
    return of_trace != nullptr ? of_trace : event.find(key);
  }

  std::string_view required(const Attributes& event, const std::string& key, const std::string* value) const {
    if (value != nullptr && !value->empty()) return *value;
    std::vector<std::string> keys;
    for (const auto& [name, text] : event.entries) {
      if (!text.empty()) keys.push_back(name);
    }
    log_.fail(event.line, fmt::format("this event has no attribute {}; it has {}", excerpt(key),
                                      keys.empty() ? "none" : list_some(keys, 50)));
  }

  LogBuilder& log_;
  const LogOptions& options_;
  std::string event_key_;
  bool timed_;
  std::string time_;
  int depth_ = 0;
  bool in_trace_ = false;
  bool in_event_ = false;
  bool in_defaults_ = false;
  std::size_t traces_ = 0;
  Attributes defaults_;
  Attributes trace_;
  std::vector<Attributes> events_;
};

}  // namespace

void read_xes(LogBuilder& log) {
  XesReader reader(log);
  stream_xml(log.path(), reader);
}

}  // namespace misstep
