#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/error.hpp"

namespace misstep::adapter {

/// A value of a TOML file, with its place. Accessors throw `InputError` if it is of another kind.
struct Setting {
  enum class Kind { kText, kNumber, kBoolean, kList, kTable };

  Kind kind = Kind::kTable;
  std::string key;  ///< an item of a list has the list's
  Location where;
  std::string spelling;        ///< the text itself, a number as in JSON, "true" or "false"
  std::vector<Setting> items;  ///< in the order of the file

  /// A string, or a number as written.
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] double seconds() const;
  [[nodiscard]] int integer(int least, int most) const;
  /// The position of the text among `choices`, in any letter case.
  [[nodiscard]] std::size_t one_of(std::initializer_list<std::string_view> choices) const;
  /// The items of a list, or else this value alone.
  [[nodiscard]] std::vector<Setting> as_list() const;
  [[nodiscard]] const std::vector<Setting>& entries() const;

  /// An entry of a table, or null.
  [[nodiscard]] const Setting* find(std::string_view name) const;
  [[nodiscard]] const Setting& at(std::string_view name) const;
  /// Refuses a table that has any key but the words of `keys`.
  void allow_only(std::string_view keys) const;
  /// The only entry that is named in the words of `keys`, or null. Refuses two.
  [[nodiscard]] const Setting* at_most_one(std::string_view keys) const;

  [[noreturn]] void fail(std::string_view cause) const { throw InputError(where, cause); }
};

/// `setting` if it is a table. Otherwise a table that holds it under `key`, for which it is short.
[[nodiscard]] Setting table_of(const Setting& setting, std::string key);

[[nodiscard]] Setting parse_toml(std::string_view text, const std::string& file);

}  // namespace misstep::adapter
