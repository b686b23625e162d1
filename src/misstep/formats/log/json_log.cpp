#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>

#include "misstep/base/text.hpp"
#include "misstep/formats/log/fields.hpp"
#include "misstep/formats/log/readers.hpp"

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
    present_.clear();
    path_.clear();
    take_within(record);
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return names_.all(); }

  /// Empty if the record lacks the field. Valid until the next record.
  std::string_view text(std::size_t field) {
    if (!values_[field] || values_[field]->is_null()) return {};
    if (values_[field]->is_string()) return trim(values_[field]->get_string().value_unsafe());
    return texts_[field] = simdjson::minify(*values_[field]);
  }

 private:
  void take_within(object record) {  // as deep as the parser allows: 1,024
    const std::size_t length = path_.size();
    for (const auto [key, value] : record) {
      path_.resize(length);
      path_ += key;
      if (value.is_object()) {
        path_ += '.';
        take_within(value.get_object().value_unsafe());
        continue;
      }
      present_.push_back(names_.add(path_));
      values_.resize(names_.size());
      texts_.resize(names_.size());
      values_[present_.back()] = value;
    }
  }

  Names names_;
  std::vector<std::optional<element>> values_;
  std::vector<std::string> texts_;
  std::vector<Id> present_;
  std::string path_;
};

class JsonReader {
 public:
  explicit JsonReader(LogBuilder& log) : log_(log) {}

  void read() {
    log_.for_each_line([&](std::string_view line, std::size_t number) {
      if (!trim(line).empty()) read_line(line, number);
    });
    if (!fields_ && skipped_ > 0 && !has_runs_) fields_ = choose_fields(values_.names(), "field", log_, 0);
    log_.skipped(skipped_, "an event or a case");
  }

 private:
  void read_line(std::string_view line, std::size_t number) {
    object record;
    if (const auto error = parser_.parse(line.data(), line.size()).get(record)) {
      if (trim(line).starts_with('['))
        log_.fail(number, "this is a JSON list; write one object on each line, as `jq -c '.[]'` does");
      if (error == simdjson::NUMBER_ERROR)
        log_.fail(number, "a number here is malformed or needs over 64 bits; put a long id in quotes");
      log_.fail(number, fmt::format("expected one JSON object on each line, found {} ({})", excerpt(line),
                                    simdjson::error_message(error)));
    }
    const std::size_t names_before = values_.names().size();
    values_.take(record);
    if (!fields_ && values_.names().size() > names_before &&
        find_event_field(values_.names(), log_.options())) {
      fields_ = choose_fields(values_.names(), "field", log_, number);
      if (fields_->keys.empty() && log_.options().cases.empty() && values_.names().size() > 1) {
        log_.note(number, "the whole log is one case; --case names the field of the cases");
      }
    }
    if (!fields_ && log_.options().event.empty() && record["inputs"].is_array())
      return read_run(record, number);
    if (fields_) fill_record(*fields_, [&](std::size_t field) { return values_.text(field); }, record_);
    if (record_.event.empty() || !has_case(record_, log_, number)) {
      ++skipped_;
      return;
    }
    log_.add(record_, number);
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
    const Match match = log_.options().runs;
    const auto names = side_of(run, match == Match::kOutputs ? "outputs" : "inputs", number);
    const auto outputs = match == Match::kBoth ? side_of(run, "outputs", number) : names;
    if (outputs.size() != names.size()) log_.fail(number, "a run must have one output for each input");
    const Id of = log_.new_case(std::to_string(number), number);
    for (std::size_t at = 0; at < names.size(); ++at) {
      log_.add(of, log_.event_named(match == Match::kBoth ? paired_event(names[at], outputs[at]) : names[at]),
               number);
    }
  }

  LogBuilder& log_;
  simdjson::dom::parser parser_;
  JsonFields values_;
  std::optional<Fields> fields_;
  LogBuilder::Record record_;
  std::uint64_t skipped_ = 0;
  bool has_runs_ = false;
};

}  // namespace

void read_json_log(LogBuilder& log) { JsonReader(log).read(); }

}  // namespace misstep
