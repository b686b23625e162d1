#include "misstep/formats/nusmv/smv_tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "misstep/base/text.hpp"

namespace misstep::smv {
namespace {

using Words = std::unordered_set<std::string_view>;

/// One-letter temporal operators are left out: smvtoaig takes them as names.
bool is_keyword(std::string_view word) {
  static const Words kKeywords = {"case",    "esac", "init",  "next", "xor",   "xnor", "union",  "in",
                                  "mod",     "TRUE", "FALSE", "NAME", "array", "word", "signed", "unsigned",
                                  "process", "AG",   "AF",    "AX",   "EG",    "EF",   "EX"};
  return kKeywords.contains(word) || is_section(word);
}

bool starts_selector(std::string_view text) { return text.size() > 1 && text[0] == '.' && text[1] != '.'; }

}  // namespace

bool is_section(std::string_view word) {
  static const Words kSections = {"MODULE",    "VAR",     "IVAR",    "FROZENVAR", "DEFINE",     "ASSIGN",
                                  "CONSTANTS", "INIT",    "INVAR",   "TRANS",     "FAIRNESS",   "JUSTICE",
                                  "SPEC",      "CTLSPEC", "LTLSPEC", "INVARSPEC", "COMPASSION", "COMPUTE",
                                  "PSLSPEC",   "ISA",     "MDEFINE"};
  return kSections.contains(word);
}

Tokens::Tokens(std::string_view text, const std::string& file)
    : text_(text), scanner_(text, {file, 1}, {.line = "--", .open = "/--", .close = "--/"}), where_{file, 1} {
  advance();
}

/// `-` is a name character, but for the one of `->`.
std::string_view Tokens::word() {
  scanner_.skip();
  const std::string_view rest = scanner_.rest();
  std::size_t size = 0;
  while (size < rest.size() &&
         (is_word(rest[size]) || std::string_view("$#@-").find(rest[size]) != std::string_view::npos) &&
         rest.substr(size, 2) != "->") {
    ++size;
  }
  return scanner_.take(size);
}

void Tokens::join_selectors() {
  for (;;) {
    scanner_.skip();
    const std::string_view rest = scanner_.rest();
    if (starts_selector(rest)) {
      token_ += scanner_.take(1);
      const std::string_view part = word();
      if (part.empty()) fail(fmt::format("the name {} ends in a dot", excerpt(token_)));
      token_ += part;
      continue;
    }
    if (!rest.starts_with('[')) return;
    const std::size_t close = rest.find_first_not_of("-0123456789 \t", 1);
    if (close == std::string_view::npos || rest[close] != ']') return;
    const auto index = parse_integer(trim(rest.substr(1, close - 1)));
    if (!index) return;
    scanner_.take(close + 1);
    token_ += fmt::format("[{}]", *index);
  }
}

void Tokens::advance() {
  const char first = scanner_.peek();
  const std::string_view rest = scanner_.rest();
  where_.line = scanner_.line();
  is_spaced_ = scanner_.offset() > 0 && is_space(text_[scanner_.offset() - 1]);
  is_name_ = first == '"' || first == '@' || starts_selector(rest) || (is_word(first) && !is_digit(first));
  if (is_name_) {
    token_ = first == '"' ? fmt::format("\"{}\"", scanner_.quoted()) : std::string(word());
    is_name_ = !is_keyword(token_);
    if (is_name_) join_selectors();
  } else if (is_digit(first)) {
    token_ = scanner_.word();
    const std::string_view after = scanner_.rest();
    if (starts_selector(after) && is_digit(after[1])) token_ += scanner_.word(".");
  } else {
    std::size_t size = 1;
    for (const std::string_view symbol : {"<->", "->", ":=", "!=", "<=", ">=", "..", "<<", ">>", "::"}) {
      if (rest.starts_with(symbol)) size = symbol.size();
    }
    token_ = scanner_.take(size);
  }
}

std::string Tokens::take() {
  std::string taken = std::move(token_);
  advance();
  return taken;
}

std::string Tokens::take_name() {
  if (!is_name_) fail_expected("a name");
  return take();
}

bool Tokens::eat(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Tokens::expect(std::string_view token) {
  if (!eat(token)) fail_expected(excerpt(token));
}

void Tokens::fail(std::string_view cause) const { throw InputError(where_, cause); }

void Tokens::fail_expected(std::string_view what) const {
  fail(fmt::format("expected {}, found {}", what, token_.empty() ? "the end" : excerpt(token_)));
}

}  // namespace misstep::smv
