#include "misstep/formats/import/located_json.hpp"

#include <fmt/core.h>

#include <tuple>
#include <utility>

#include "misstep/base/scanner.hpp"
#include "misstep/base/text.hpp"

namespace misstep::import {

LocatedJson::LocatedJson(std::string_view text, std::string file)
    : file_(std::move(file)), root_(parse_json(text, {file_, 1})) {
  Scanner scanner(text, {file_, 1});
  find_lines(root_, scanner);
}

// The library keeps no lines, so the text is read once more beside the values.
void LocatedJson::find_lines(const Json& value, Scanner& scanner) {
  scanner.skip();
  lines_[&value] = scanner.line();
  if (!value.is_structured()) {
    std::ignore = value.is_string() ? scanner.quoted() : scanner.word("+-.");
    return;
  }
  scanner.take(1);
  for (const Json& part : value) {
    if (value.is_object()) {
      scanner.quoted();
      scanner.expect(":");
    }
    find_lines(part, scanner);
    scanner.eat(",");
  }
  if (!scanner.eat("}") && !scanner.eat("]")) scanner.fail("an object has the same key twice");
}

const Json* LocatedJson::field(const Json& object, const char* key) const {
  if (!object.is_object()) throw InputError(where(object), "expected an object in { }");
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? nullptr : &*found;
}

std::string LocatedJson::text_of(const Json& value, std::string_view key) const {
  if (value.is_structured()) throw InputError(where(value), fmt::format("\"{}\" must be text", key));
  return value.is_string() ? std::string(trim(value.get_ref<const std::string&>())) : value.dump();
}

std::string LocatedJson::text(const Json& object, const char* key) const {
  const Json* const value = field(object, key);
  return value != nullptr ? text_of(*value, key) : "";
}

std::vector<const Json*> LocatedJson::items(const Json& value) {
  if (!value.is_array()) return {&value};
  std::vector<const Json*> all;
  for (const Json& item : value) all.push_back(&item);
  return all;
}

std::vector<const Json*> LocatedJson::list(const Json& object, const char* key) const {
  const Json* const value = field(object, key);
  return value == nullptr ? std::vector<const Json*>{} : items(*value);
}

}  // namespace misstep::import
