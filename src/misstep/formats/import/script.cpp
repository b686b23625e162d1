#include "misstep/formats/import/script.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "misstep/base/scanner.hpp"
#include "misstep/base/text.hpp"
#include "misstep/statechart/script_words.hpp"

namespace misstep::import {
namespace {

using Pair = std::pair<std::string_view, std::string_view>;

/// Longer ones first.
constexpr std::array<std::string_view, 30> kSymbols{"===", "!==", "==", "!=", "<=", ">=", "&&", "||",
                                                    "++",  "--",  "+=", "-=", "*=", "/=", "%=", "<",
                                                    ">",   "=",   "!",  "+",  "-",  "*",  "/",  "%",
                                                    "?",   ":",   "(",  ")",  ";",  ","};
/// The words are those of JEXL and the Java Expression Language, which SCXML files use.
constexpr std::array<Pair, 11> kSynonyms{{{"===", "=="},
                                          {"!==", "!="},
                                          {"and", "&&"},
                                          {"or", "||"},
                                          {"not", "!"},
                                          {"eq", "=="},
                                          {"ne", "!="},
                                          {"lt", "<"},
                                          {"gt", ">"},
                                          {"le", "<="},
                                          {"ge", ">="}}};

bool is_among(std::string_view token, std::initializer_list<std::string_view> tokens) {
  return std::find(tokens.begin(), tokens.end(), token) != tokens.end();
}

class Lexer {
 public:
  Lexer(std::string_view text, Language language, const Location& where)
      : text_(text),
        language_(language),
        where_(where),
        scanner_(text, where, {.line = "//", .open = "/*", .close = "*/"}) {}

  /// A line break between two operands ends a statement.
  Tokens tokens() {
    Tokens tokens;
    for (std::size_t line = scanner_.line(); !scanner_.done(); line = scanner_.line()) {
      const bool after_operand =
          !tokens.empty() && (is_word(tokens.back()[0]) || is_among(tokens.back(), {")", "++", "--"}));
      const bool new_line = scanner_.line() > line;
      std::string token = next();
      if (after_operand && new_line && is_variable(token)) tokens.emplace_back(";");
      if (token == "(" && after_operand && is_variable(tokens.back()))
        refuse("a call of " + printable(tokens.back()) + "()");
      tokens.push_back(std::move(token));
    }
    return tokens;
  }

  [[noreturn]] void refuse(std::string_view construct) const {
    throw InputError(where_,
                     fmt::format("cannot honour the script {}: it holds {}. Guards and actions may compare "
                                 "and assign whole numbers and truth values",
                                 excerpt(trim(text_)), construct));
  }

 private:
  std::string next() {
    const std::string_view token = is_word(scanner_.peek()) ? word() : symbol();
    for (const auto& [other, ours] : kSynonyms) {
      if (token == other) return std::string(ours);
    }
    return std::string(token);
  }

  std::string_view word() {
    const std::string_view token = scanner_.word(".");
    if (is_digit(token[0]) && !parse_integer(token)) refuse("the number " + printable(token));
    if (is_among(token, {"if", "else", "for", "while", "do", "switch", "function", "return", "new", "typeof",
                         "null", "undefined"})) {
      refuse(fmt::format("`{}`", token));
    }
    return token;
  }

  std::string_view symbol() {
    for (const std::string_view known : kSymbols) {
      if (!scanner_.eat(known)) continue;
      if (known[0] == '/' && language_ == Language::kJavaScript)
        refuse("a division, which may give a fraction");
      return known;
    }
    const char c = scanner_.peek();
    refuse(c == '"' || c == '\'' || c == '`' ? "a string"
           : c == '['                        ? "an array"
           : c == '{'                        ? "an object or block"
                                             : excerpt({&c, 1}));
  }

  std::string_view text_;
  Language language_;
  const Location& where_;
  Scanner scanner_;
};

void append_grouped(Tokens& target, const Tokens& part) {
  if (part.size() > 1) target.emplace_back("(");
  target.insert(target.end(), part.begin(), part.end());
  if (part.size() > 1) target.emplace_back(")");
}

void require_pure(const Tokens& tokens, const Lexer& lexer) {
  for (const std::string& token : tokens) {
    if (is_among(token, {"=", "++", "--", "+=", "-=", "*=", "/=", "%=", ";", ","})) {
      lexer.refuse(fmt::format("`{}` inside an expression", token));
    }
  }
}

void add_statement(Tokens tokens, const Lexer& lexer, const Location& where,
                   Statechart::Actions& statements) {
  if (!tokens.empty() && is_among(tokens[0], {"var", "let", "const"})) tokens.erase(tokens.begin());
  if (tokens.empty()) return;
  if (tokens.size() == 2 && is_among(tokens[0], {"++", "--"})) std::swap(tokens[0], tokens[1]);
  if (tokens.size() == 2 && is_among(tokens[1], {"++", "--"}))
    tokens = {tokens[0], tokens[1].substr(1) + "=", "1"};
  if (tokens.size() < 3 || !is_variable(tokens[0]) ||
      !is_among(tokens[1], {"=", "+=", "-=", "*=", "/=", "%="})) {
    lexer.refuse("a statement that is not an assignment");
  }
  Tokens value(tokens.begin() + 2, tokens.end());
  require_pure(value, lexer);
  if (tokens[1] != "=") append_grouped(value, std::exchange(value, {tokens[0], tokens[1].substr(0, 1)}));
  statements.push_back({Statechart::Action::Kind::kAssign, spell(value), tokens[0], where.line});
}

}  // namespace

Tokens read_expression(std::string_view text, Language language, const Location& where) {
  Lexer lexer(text, language, where);
  Tokens tokens = lexer.tokens();
  if (!tokens.empty() && tokens.back() == ";") tokens.pop_back();
  require_pure(tokens, lexer);
  return tokens;
}

Statechart::Actions read_statements(std::string_view text, Language language, const Location& where) {
  Lexer lexer(text, language, where);
  Statechart::Actions statements;
  Tokens pending;
  for (std::string& token : lexer.tokens()) {
    if (token == ";" || token == ",") {
      add_statement(std::exchange(pending, {}), lexer, where, statements);
    } else {
      pending.push_back(std::move(token));
    }
  }
  add_statement(std::move(pending), lexer, where, statements);
  return statements;
}

bool is_variable(std::string_view token) {
  return is_word(token[0]) && !is_digit(token[0]) && !is_among(lower(token), {"true", "false"});
}

std::string spell(const Tokens& tokens) {
  std::string text;
  for (const std::string& token : tokens) {
    if (!text.empty() && text.back() != '(' && text.back() != '!' && token != ")") text += ' ';
    text += token;
  }
  return text;
}

std::vector<std::string> conjuncts(std::string_view guard) {
  std::vector<std::string> parts;
  std::size_t start = 0;
  int depth = 0;
  for (const ScriptWord& word : script_words(guard)) {
    depth += int{is_among(word.text, {"(", "[", "{"})} - int{is_among(word.text, {")", "]", "}"})};
    if (depth == 0 && is_among(word.text, {"||", "or", "?", ","})) return {std::string(guard)};
    if (depth != 0 || !is_among(word.text, {"&&", "and"})) continue;
    const auto at = static_cast<std::size_t>(word.text.begin() - guard.begin());
    parts.emplace_back(trim(guard.substr(start, at - start)));
    start = at + word.text.size();
  }
  parts.emplace_back(trim(guard.substr(start)));
  return parts;
}

void take_state_tests(const Statechart& chart, std::string& guard, Statechart::Arrow& arrow) {
  std::vector<std::string> rest;
  const std::vector<std::string> parts = conjuncts(guard);
  for (const std::string& part : parts) {
    std::vector<ScriptWord> words = script_words(part);
    std::erase_if(words, [](const ScriptWord& word) { return is_among(word.text, {"(", ")"}); });
    const bool negative = !words.empty() && is_among(words[0].text, {"!", "not"});
    auto state = chart.nodes.end();
    if (words.size() == 2U + negative && lower(words[negative].text) == "in") {
      std::string_view name = words.back().text;
      if (words.back().kind == ScriptWord::Kind::kText) name = name.substr(1, name.size() - 2);
      state = std::find_if(chart.nodes.begin() + 1, chart.nodes.end(), [&](const Statechart::Node& node) {
        return name == (node.id.empty() ? node.name : node.id);
      });
    }
    if (state == chart.nodes.end()) {
      rest.push_back(part);
    } else {
      (negative ? arrow.not_in : arrow.in).push_back(static_cast<Id>(state - chart.nodes.begin()));
    }
  }
  if (rest.size() < parts.size()) guard = join(rest, " && ");
}

}  // namespace misstep::import
