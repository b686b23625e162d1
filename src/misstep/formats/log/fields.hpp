#pragma once

#include <optional>
#include <span>

#include "misstep/formats/log/builder.hpp"

namespace misstep {

/// Which fields of a record say what, as places in a list of names.
struct Fields {
  std::size_t event = 0;
  std::vector<std::size_t> keys;
  std::optional<std::size_t> label;
  std::optional<std::size_t> time;
  std::optional<std::size_t> lifecycle;
};

/// The field that `wanted` means: the one so named, else one that differs only in letter case and
/// punctuation, else the column with that number.
[[nodiscard]] std::optional<std::size_t> find_field(std::span<const std::string> names,
                                                    std::string_view wanted);
/// The field of the events: the one that the options ask for, or else one with a usual name.
[[nodiscard]] std::optional<std::size_t> find_event_field(std::span<const std::string> names,
                                                          const LogOptions& options);
/// Whether fields of events, cases, labels or times are usually called so.
[[nodiscard]] bool is_usual_field(const std::string& name);

/// The fields that the options ask for, and for the rest those with usual names. If one is missing, throws an
/// `InputError` at `line` that lists the `noun`s there are.
[[nodiscard]] Fields choose_fields(std::span<const std::string> names, std::string_view noun,
                                   const LogBuilder& log, std::size_t line);

/// Fills `record`, where `value(field)` is the text of a field.
template <class Value>
void fill_record(const Fields& fields, const Value& value, LogBuilder::Record& record) {
  record.event = value(fields.event);
  record.keys.clear();
  for (const std::size_t key : fields.keys) record.keys.push_back(value(key));
  if (fields.label) record.label = value(*fields.label);
  if (fields.time) record.time = value(*fields.time);
  if (fields.lifecycle) record.lifecycle = value(*fields.lifecycle);
}

/// False if `record` has keys and all are empty. Throws if that is so although its event is an expected one.
[[nodiscard]] bool has_case(const LogBuilder::Record& record, const LogBuilder& log, std::size_t line);

}  // namespace misstep
