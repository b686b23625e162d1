#include "misstep/box/adapter/template.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "misstep/base/scanner.hpp"
#include "misstep/base/text.hpp"
#include "misstep/box/adapter/pattern.hpp"
#include "misstep/formats/json.hpp"

namespace misstep::adapter {
namespace {

using Part = Template::Part;

std::string hex_bytes(std::string_view digits, const Scanner& scanner) {
  std::string_view rest = digits.starts_with("0x") ? digits.substr(2) : digits;
  std::string bytes;
  for (unsigned byte = 0; !rest.empty(); rest.remove_prefix(2)) {
    const char* const pair = rest.data();
    if (rest.size() < 2 || std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) {
      scanner.fail(
          fmt::format("{} is not pairs of hexadecimal digits; put text in 'quotes'", excerpt(digits)));
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

LengthField field_named(std::string_view name, const Scanner& scanner) {
  const std::optional<LengthField> field = LengthField::named(name);
  if (!field)
    scanner.fail(fmt::format("{} is no length; write one of: {}", excerpt(name), LengthField::kNames));
  return *field;
}

/// The +N or -N that may follow the name of a length.
std::int64_t parse_addend(Scanner& scanner) {
  constexpr std::int64_t kLargest = 1 << 16;
  const int sign = scanner.eat("+") ? 1 : scanner.eat("-") ? -1 : 0;
  if (sign == 0) return 0;
  const std::optional<std::int64_t> size = parse_integer(scanner.word());
  if (!size || *size > kLargest) scanner.fail("a small number must follow, as in u32+4(…)");
  return sign * *size;
}

std::vector<Part> parse_hex(Scanner& scanner) {
  const Scanner::Nested nested(scanner);
  std::vector<Part> parts;
  while (!scanner.done() && !scanner.sees(")")) {
    if (scanner.eat("${")) {
      parts.push_back({.text = std::string(scanner.word(".-")), .is_hole = true});
      if (scanner.eat(":")) parts.back().field = field_named(scanner.word(), scanner);
      scanner.expect("}");
    } else if (const char quote = scanner.peek(); quote == '\'' || quote == '"') {
      const std::size_t end = scanner.rest().find(quote, 1);
      if (end == std::string_view::npos) scanner.fail("a quote is not closed");
      const Template text = Template::from_text(scanner.take(end + 1).substr(1, end - 1), scanner.where());
      parts.insert(parts.end(), text.parts.begin(), text.parts.end());
    } else if (const std::string_view word = scanner.word(); word.empty()) {
      scanner.fail_expected("hexadecimal digits, 'text', ${name} or a length such as u16(…)");
    } else if (scanner.sees("(") || scanner.sees("+") || scanner.sees("-")) {
      const LengthField field = field_named(word, scanner);
      const std::int64_t add = parse_addend(scanner);
      scanner.expect("(");
      parts.push_back({.field = field, .inner = parse_hex(scanner), .add = add});
      scanner.expect(")");
    } else {
      parts.push_back({.text = hex_bytes(word, scanner)});
    }
  }
  return parts;
}

void collect_holes(const std::vector<Part>& parts, std::vector<std::string>& names) {
  for (const Part& part : parts) {
    if (part.is_hole) names.push_back(part.text);
    collect_holes(part.inner, names);
  }
}

bool ends_inside_string(std::string_view json) {
  bool inside = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    if (json[i] == '"') inside = !inside;
    if (json[i] == '\\') ++i;
  }
  return inside;
}

std::string as_json(const std::string& value, std::string_view before) {
  static const Pattern kScalar(R"(^(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null)$)", {});
  const std::string quoted = json_text(value);
  if (ends_inside_string(before)) return quoted.substr(1, quoted.size() - 2);
  return kScalar.matches(value) ? value : quoted;
}

std::string protect(const std::string& name, const std::string& value, Context context,
                    std::string_view before) {
  using namespace std::string_view_literals;
  switch (context) {
    case Context::kRaw:
      return value;
    case Context::kUrl:
      return value == "." || value == ".." ? replace_all(value, ".", "%2E") : percent_encoded(value);
    case Context::kJson:
      return as_json(value, before);
    case Context::kMarkup:
      return escape_markup(value);
    case Context::kLine:
    case Context::kCookie:
      break;
  }
  const std::size_t end = value.find_first_of(context == Context::kCookie ? "\r\n\0;"sv : "\r\n\0"sv);
  if (end == std::string::npos) return value;
  throw NoVerdict(
      fmt::format("${{{}}} holds {}, which would break out of the line, header or cookie that it is sent in",
                  printable(name), excerpt(value.substr(end, 1))));
}

/// A number too large for the field wraps around, as a message's id does.
std::string binary_number(const Part& hole, const std::string& value) {
  const std::optional<std::int64_t> number = parse_integer(value);
  if (!number || *number < 0)
    throw NoVerdict(fmt::format("${{{}}} is not a whole number", printable(hole.text)));
  const std::size_t bits = 8 * hole.field->bytes;
  return hole.field->encode(bits == 0 ? *number : *number % (std::int64_t{1} << bits));
}

std::string fill_parts(const std::vector<Part>& parts, const Bindings& values, Context context) {
  std::string bytes;
  for (const Part& part : parts) {
    if (part.field && part.is_hole) {
      bytes += binary_number(part, values.at(part.text));
    } else if (part.field) {
      const std::string inner = fill_parts(part.inner, values, context);
      bytes += part.field->encode(std::max<std::int64_t>(0, std::ssize(inner) + part.add)) + inner;
    } else {
      bytes += part.is_hole ? protect(part.text, values.at(part.text), context, bytes) : part.text;
    }
  }
  return bytes;
}

}  // namespace

Template Template::from_text(std::string_view text, const Location& where) {
  Template result{.where = where};
  for (std::size_t open = 0; (open = text.find("${")) != std::string_view::npos;) {
    if (open > 0 && text[open - 1] == '$') {
      result.parts.push_back({.text = std::string(text.substr(0, open)) + '{'});
      text.remove_prefix(open + 2);
      continue;
    }
    const std::size_t close = text.find('}', open);
    if (close == std::string_view::npos)
      throw InputError(where, "${ is not closed; write $${ for the text ${");
    result.parts.push_back({.text = std::string(text.substr(0, open))});
    result.parts.push_back(
        {.text = std::string(trim(text.substr(open + 2, close - open - 2))), .is_hole = true});
    text.remove_prefix(close + 1);
  }
  result.parts.push_back({.text = std::string(text)});
  return result;
}

Template Template::from_hex(std::string_view text, const Location& where) {
  Scanner scanner(text, where, {.line = "#"});
  Template result{parse_hex(scanner), where};
  if (!scanner.done()) scanner.fail("this ) closes nothing");
  return result;
}

std::vector<std::string> Template::holes() const {
  std::vector<std::string> names;
  collect_holes(parts, names);
  return names;
}

std::string Template::fill(const Bindings& values, Context context) const {
  return fill_parts(parts, values, context);
}

std::vector<std::string> encodings(const std::string& value) {
  std::vector<std::string> forms;
  for (const Context context : {Context::kRaw, Context::kUrl, Context::kJson, Context::kMarkup})
    forms.push_back(protect({}, value, context, "\""));
  return forms;
}

std::string percent_encoded(std::string_view text, std::string_view also_keep) {
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool keep = (is_word(c) && byte < 0x80) || c == '-' || c == '.' || c == '~' ||
                      also_keep.find(c) != std::string_view::npos;
    encoded += keep ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

}  // namespace misstep::adapter
