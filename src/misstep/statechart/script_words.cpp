#include "misstep/statechart/script_words.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "misstep/base/text.hpp"

namespace misstep {
namespace {

using WordKind = ScriptWord::Kind;

/// Longer ones first.
constexpr std::string_view kLongSymbols = "=== !== ... == != <= >= && || ++ -- += -= *= /= %= |= &= => ?? **";

std::size_t quoted_length(std::string_view text) {
  std::size_t at = 1;
  for (bool in_class = false; at < text.size() && (text[at] != text[0] || in_class); ++at) {
    if (text[0] == '/' && (text[at] == '[' || text[at] == ']')) in_class = text[at] == '[';
    if (text[at] == '\\') ++at;
  }
  ++at;
  while (text[0] == '/' && at < text.size() && is_word(text[at])) ++at;
  return at;
}

ScriptWord next_script_word(std::string_view rest, const ScriptWord& before) {
  if (is_word(rest[0]) || rest[0] == '$') {
    const bool number = is_digit(rest[0]);
    const auto* const end = std::ranges::find_if_not(
        rest, [&](char c) { return is_word(c) || c == '$' || (number && c == '.'); });
    return {number               ? WordKind::kNumber
            : before.text == "." ? WordKind::kProperty
                                 : WordKind::kName,
            {rest.begin(), end}};
  }
  const bool after_operand = (before.kind != WordKind::kSymbol && before.text != "return") ||
                             before.text == ")" || before.text == "]" || before.text == "++" ||
                             before.text == "--";
  if (rest[0] == '"' || rest[0] == '\'' || (rest[0] == '/' && !after_operand))
    return {WordKind::kText, rest.substr(0, quoted_length(rest))};
  static const std::vector<std::string_view> kSymbols = split_words(kLongSymbols);
  const auto known =
      std::ranges::find_if(kSymbols, [&](std::string_view symbol) { return rest.starts_with(symbol); });
  return {WordKind::kSymbol, rest.substr(0, known == kSymbols.end() ? 1 : known->size())};
}

std::string_view without_semicolon(std::string_view expression) {
  expression = trim(expression);
  return expression.ends_with(';') ? expression.substr(0, expression.size() - 1) : expression;
}

}  // namespace

std::vector<ScriptWord> script_words(std::string_view script) {
  std::vector<ScriptWord> words;
  while (!(script = trim(script)).empty()) {
    if (script.starts_with("//") || script.starts_with("/*")) {
      const std::string_view close = script[1] == '/' ? "\n" : "*/";
      const std::size_t end = script.find(close, 2);
      script.remove_prefix(end == std::string_view::npos ? script.size() : end + close.size());
      continue;
    }
    const ScriptWord word = next_script_word(script, words.empty() ? ScriptWord{} : words.back());
    if (const std::size_t count = words.size();
        word.text == ":" && count > 1 && words.back().kind == WordKind::kName &&
        (words[count - 2].text == "{" || words[count - 2].text == ",")) {
      words.back().kind = WordKind::kProperty;
    }
    words.push_back(word);
    script.remove_prefix(word.text.size());
  }
  return words;
}

std::string script_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    const bool special = c == '"' || c == '\\' || (c >= 0 && c < ' ');
    quoted += special ? fmt::format("\\x{:02x}", static_cast<int>(c)) : std::string(1, c);
  }
  return replace_all(replace_all(quoted, "\u2028", "\\u2028"), "\u2029", "\\u2029") + '"';
}

std::string script_of_guard(std::string_view guard) {
  return fmt::format("!!({}\n)", without_semicolon(guard));
}

std::string script_of_action(const Statechart::Action& action) {
  if (action.kind == Statechart::Action::Kind::kScript) return action.text + "\n;0";
  return fmt::format("'use strict';{}=({}\n);0", action.name, without_semicolon(action.text));
}

}  // namespace misstep
