#include "misstep/formats/diagram/label_text.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "misstep/base/text.hpp"
#include "misstep/formats/diagram/entities.hpp"

namespace misstep {
namespace {

/// The character that an entity's name or number stands for, or nothing.
std::string entity_value(std::string_view code) {
  // Of the names that HTML 5 added, those for what Mermaid would read as syntax.
  static const std::map<std::string_view, std::string_view> kNamed{
      {"colon", ":"}, {"semi", ";"}, {"num", "#"},    {"percnt", "%"}, {"comma", ","},
      {"sol", "/"},   {"lpar", "("}, {"rpar", ")"},   {"lsqb", "["},   {"rsqb", "]"},
      {"lcub", "{"},  {"rcub", "}"}, {"equals", "="}, {"vert", "|"}};
  if (const auto named = kNamed.find(code); named != kNamed.end()) return std::string(named->second);
  if (code.empty() || !std::ranges::all_of(code, is_word)) return "";
  return html_entity(is_digit(code[0]) ? "#" + std::string(code) : std::string(code));
}

/// `#N;` for the `&amp;`, `&#38;` or `<U+0026>` that `text` starts with, and how long that is.
std::pair<std::string, std::size_t> foreign_entity(std::string_view text) {
  const bool unicode = text.starts_with("<U+");
  const std::size_t end = unicode || text[0] == '&' ? text.substr(0, kMaxEntityCode).find(unicode ? '>' : ';')
                                                    : std::string_view::npos;
  if (end == std::string_view::npos) return {};
  const std::string value = html_entity(unicode ? "#x" + std::string(text.substr(3, end - 3))
                                                : std::string(text.substr(1, end - 1)));
  if (value.empty()) return {};
  return {value == kNoBreakSpace ? " "
          : value.size() == 1    ? "#" + std::to_string(value[0]) + ";"
                                 : value,
          end + 1};
}

}  // namespace

std::size_t entity_length(std::string_view text) {
  const std::size_t end =
      text.starts_with('#') ? text.substr(0, kMaxEntityCode).find(';') : std::string_view::npos;
  return end != std::string_view::npos && !entity_value(text.substr(1, end - 1)).empty() ? end + 1 : 0;
}

std::string decode_entities(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const std::size_t length = entity_length(text);
    plain += length > 0 ? entity_value(text.substr(1, length - 2)) : std::string(1, text[0]);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return plain;
}

std::string keep_entities(std::string_view text) {
  std::string kept;
  for (std::size_t at = 0; at < text.size(); ++at)
    kept += entity_length(text.substr(at)) > 0 ? "#35;" : text.substr(at, 1);
  return kept;
}

std::string without_markup(std::string_view label) {
  if (label.find_first_of("<&*`") == std::string_view::npos) return std::string(trim(label));
  static const RE2 kBreak(R"((?i)</?br\s*/?>)");
  static const RE2 kTag(
      R"((?i)</?(?:b|i|u|em|strong|small|code|center|(?:color|size|font|back|span|div)(?:[: ][^<>]*)?)>)");
  static const RE2 kBold(R"(\*\*([^*\s](?:[^*]*[^*\s])?)\*\*)");
  static const RE2 kMarkdown(R"(^\s*"`(.*)`"\s*$)");
  std::string text(label);
  RE2::GlobalReplace(&text, kBreak, "\\\\n");
  RE2::GlobalReplace(&text, kTag, "");
  RE2::GlobalReplace(&text, kBold, "\\1");
  RE2::Replace(&text, kMarkdown, "\\1");
  std::string coded;
  for (std::string_view rest = text; !rest.empty();) {
    const auto [code, length] = foreign_entity(rest);
    coded += length > 0 ? code : rest.substr(0, 1);
    rest.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return std::string(trim(coded));
}

}  // namespace misstep
