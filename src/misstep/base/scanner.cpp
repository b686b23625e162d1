#include "misstep/base/scanner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "misstep/base/text.hpp"

namespace misstep {

Scanner::Nested::Nested(Scanner& scanner) : scanner_(scanner) {
  if (scanner.depth_ == kMaxDepth) scanner.fail(fmt::format("nested more than {} deep", kMaxDepth));
  ++scanner.depth_;
}

Scanner::Scanner(std::string_view text, Location start, Comments comments)
    : text_(text), where_(std::move(start)), comments_(comments) {
  where_.line = std::max<std::size_t>(where_.line, 1);
}

std::string_view Scanner::take(std::size_t count) {
  const std::string_view taken = text_.substr(at_, count);
  where_.line += static_cast<std::size_t>(std::count(taken.begin(), taken.end(), '\n'));
  at_ += taken.size();
  return taken;
}

void Scanner::skip() {
  const auto opens = [this](std::string_view mark) {
    return !mark.empty() && text_[at_] == mark[0] && rest().starts_with(mark);
  };
  while (at_ < text_.size()) {
    if (is_space(text_[at_])) {
      where_.line += text_[at_++] == '\n' ? 1 : 0;
    } else if (opens(comments_.open)) {
      const std::size_t end = rest().find(comments_.close, comments_.open.size());
      if (end == std::string_view::npos) fail("this comment is never closed");
      take(end + comments_.close.size());
    } else if (opens(comments_.line) || opens(comments_.other_line)) {
      take(rest().find_first_of("\r\n"));
    } else {
      return;
    }
  }
}

bool Scanner::done() {
  skip();
  return at_ == text_.size();
}

char Scanner::peek() { return done() ? '\0' : text_[at_]; }

bool Scanner::sees(std::string_view symbol) { return peek() == symbol[0] && rest().starts_with(symbol); }

bool Scanner::eat(std::string_view symbol) {
  if (!sees(symbol)) return false;
  take(symbol.size());
  return true;
}

bool Scanner::eat_word(std::string_view keyword) {
  const std::size_t size = keyword.size();
  return sees(keyword) && (rest().size() == size || !is_word(rest()[size])) && eat(keyword);
}

void Scanner::expect(std::string_view symbol) {
  if (!eat(symbol)) fail_expected(excerpt(symbol));
}

std::string_view Scanner::word(std::string_view also) {
  skip();
  std::size_t end = at_;
  while (end < text_.size() && (is_word(text_[end]) || also.find(text_[end]) != std::string_view::npos))
    ++end;
  return take(end - at_);
}

std::string_view Scanner::quoted() {
  expect("\"");
  std::size_t end = at_;
  while (end < text_.size() && text_[end] != '"') end += text_[end] == '\\' ? 2 : 1;
  if (end >= text_.size()) fail("this quotation mark is never closed");
  const std::string_view inside = take(end - at_);
  ++at_;
  return inside;
}

void Scanner::fail(std::string_view cause) const { throw InputError(where_, cause); }

void Scanner::fail_expected(std::string_view what) {
  const std::string found = done() ? "the end" : excerpt(rest().substr(0, rest().find_first_of(" \t\r\n")));
  fail(fmt::format("expected {}, found {}", what, found));
}

}  // namespace misstep
