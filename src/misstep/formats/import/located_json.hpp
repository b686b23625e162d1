#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "misstep/formats/json.hpp"

namespace misstep {
class Scanner;
}

namespace misstep::import {

/// A JSON file that knows the line of each value. Its methods throw `InputError` at a value of the wrong
/// type.
class LocatedJson {
 public:
  LocatedJson(std::string_view text, std::string file);

  [[nodiscard]] const Json& root() const { return root_; }
  [[nodiscard]] Location where(const Json& value) const { return {file_, lines_.at(&value)}; }

  /// Null if it is absent, or null in the file.
  [[nodiscard]] const Json* field(const Json& object, const char* key) const;
  [[nodiscard]] std::string text_of(const Json& value, std::string_view key) const;
  [[nodiscard]] std::string text(const Json& object, const char* key) const;
  /// The items of an array, or else the value alone.
  [[nodiscard]] static std::vector<const Json*> items(const Json& value);
  [[nodiscard]] std::vector<const Json*> list(const Json& object, const char* key) const;

 private:
  void find_lines(const Json& value, Scanner& scanner);

  std::string file_;
  Json root_;
  std::unordered_map<const Json*, std::size_t> lines_;
};

}  // namespace misstep::import
