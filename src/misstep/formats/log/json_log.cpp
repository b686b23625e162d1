#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <utility>

#include "misstep/base/text.hpp"
#include "misstep/formats/log/fields.hpp"
#include "misstep/formats/log/json_objects.hpp"
#include "misstep/formats/log/readers.hpp"
#include "misstep/formats/log/telemetry.hpp"

namespace misstep {
namespace {

using simdjson::dom::element;
using simdjson::dom::object;

/// The fields of a record, with those of objects within it as "outer.inner".
class JsonFields {
 public:
  /// Adds the fields that are new, and takes the values of all.
  void take(object record) {
    for (const Id field : present_) values_[field].reset();
    taken_ = 0;
    path_.clear();
    take_within(record);
    present_.resize(taken_);
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return names_.all(); }

  /// Empty if the record lacks the field. Valid until the next record.
  [[gnu::flatten]] std::string_view text(std::size_t field) {
    if (!values_[field]) return {};
    if (std::string_view text; values_[field]->get(text) == simdjson::SUCCESS) return quick_trim(text);
    if (values_[field]->is_null()) return {};
    if (values_[field]->is_int64())
      return texts_[field] = std::to_string(values_[field]->get_int64().value_unsafe());
    return texts_[field] = simdjson::minify(*values_[field]);
  }

 private:
  void take_within(object record) {  // as deep as the parser allows: 1,024
    const std::size_t length = path_.size();
    for (const auto [key, value] : record) {
      if (value.is_object()) {
        path_.append(key).push_back('.');
        take_within(value.get_object().value_unsafe());
      } else {
        take_value(length == 0 ? key : path_.append(key), value);
      }
      if (path_.size() != length) path_.resize(length);
    }
  }

  /// As a rule a record has the same fields as the one before it, in the same order.
  void take_value(std::string_view name, element value) {
    if (taken_ == present_.size() || !same_text(names_[present_[taken_]], name)) {
      present_.resize(std::max(present_.size(), taken_ + 1));
      present_[taken_] = names_.add(name);
      values_.resize(names_.size());
      texts_.resize(names_.size());
    }
    values_[present_[taken_++]] = value;
  }

  Names names_;
  std::vector<std::optional<element>> values_;
  std::vector<std::string> texts_;
  std::vector<Id> present_;
  std::size_t taken_ = 0;
  std::string path_;
};

class JsonReader {
 public:
  explicit JsonReader(LogBuilder& log) : log_(log) {}

  void read() {
    log_.for_each_line([&](std::string_view line, std::size_t number) {
      if (spread_) return spread_->feed(line, number);
      if (!trim(line).empty()) read_line(line, number);
    });
    if (spread_) spread_->finish();
    if (telemetry_) telemetry_->finish();
    if (!fields_ && skipped_ > 0 && !has_runs_) fields_.emplace(values_.names(), "field", log_, 0);
    log_.skipped(skipped_, "an event or a case");
  }

 private:
  /// The first line tells whether each holds one object.
  void read_line(std::string_view line, std::size_t number) {
    object record;
    const auto error = parser_.parse(line.data(), line.size()).get(record);
    if (error == simdjson::SUCCESS) return read_record(record, {&number, 1});
    if (started_ || (trim(line)[0] != '{' && trim(line)[0] != '['))
      refuse(error, "one JSON object on each line", line, number);
    log_.hide_lines();
    spread_.emplace(log_, [this](std::string_view text, std::span<const std::size_t> lines) {
      object found;
      if (const auto fault = parser_.parse(text.data(), text.size()).get(found))
        refuse(fault, "a JSON object", text, lines[0]);
      read_record(found, lines);
    });
    spread_->feed(line, number);
  }

  [[noreturn]] void refuse(simdjson::error_code error, std::string_view expected, std::string_view text,
                           std::size_t number) const {
    if (error == simdjson::NUMBER_ERROR)
      log_.fail(number, "a number here is malformed or needs over 64 bits; put a long id in quotes");
    log_.fail(number, fmt::format("expected {}, found {} ({})", expected, excerpt(text),
                                  simdjson::error_message(error)));
  }

  void read_record(object record, std::span<const std::size_t> lines) {
    if (!std::exchange(started_, true) && TelemetryReader::recognises(record)) telemetry_.emplace(log_);
    if (telemetry_) return telemetry_->read(record, lines);
    const std::size_t number = lines[0];
    const std::size_t names_before = values_.names().size();
    values_.take(record);
    if (!fields_ && values_.names().size() > names_before &&
        find_event_field(values_.names(), log_.options())) {
      fields_.emplace(values_.names(), "field", log_, number);
      if (fields_->keys().empty() && log_.options().cases.empty() && values_.names().size() > 1) {
        log_.note(number, "the whole log is one case; `case` names the field of the cases");
      }
    }
    if (!fields_ && log_.options().event.empty() && record["inputs"].is_array())
      return read_run(record, number);
    if (fields_) {
      const LogRecord& found = fields_->record([&](std::size_t field) { return values_.text(field); });
      if (!found.event.empty() && has_case(found, log_, number)) return log_.add(found, number);
    }
    ++skipped_;
  }

  std::vector<std::string_view> side_of(object run, const char* side, std::size_t number) const {
    simdjson::dom::array items;
    const auto is_name = [](element item) { return item.is_string(); };
    if (run[side].get(items) != simdjson::SUCCESS || !std::all_of(items.begin(), items.end(), is_name)) {
      log_.fail(number, fmt::format("a run's \"{}\" must be a list of strings", side));
    }
    std::vector<std::string_view> names;
    for (const element item : items) names.push_back(item.get_string().value_unsafe());
    return names;
  }

  void read_run(object run, std::size_t number) {
    has_runs_ = true;
    const bool only_inputs = log_.options().outputs_optional && run["outputs"].error() != simdjson::SUCCESS;
    const Match match = only_inputs ? Match::kInputs : log_.options().runs;
    const auto names = side_of(run, match == Match::kOutputs ? "outputs" : "inputs", number);
    const auto outputs = match == Match::kBoth ? side_of(run, "outputs", number) : names;
    if (outputs.size() != names.size()) log_.fail(number, "a run must have one output for each input");
    const Id of = log_.new_case(std::to_string(number), number);
    for (std::size_t at = 0; at < names.size(); ++at) {
      log_.add(
          of,
          match == Match::kBoth ? log_.event_of_step(names[at], outputs[at]) : log_.event_named(names[at]),
          number);
    }
    log_.end_case(of);
  }

  LogBuilder& log_;
  simdjson::dom::parser parser_;
  JsonFields values_;
  std::optional<Fields> fields_;
  std::optional<JsonObjects> spread_;
  std::optional<TelemetryReader> telemetry_;
  bool started_ = false;
  std::uint64_t skipped_ = 0;
  bool has_runs_ = false;
};

}  // namespace

void read_json_log(LogBuilder& log) { JsonReader(log).read(); }

}  // namespace misstep
