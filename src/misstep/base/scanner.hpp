#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "misstep/base/error.hpp"

namespace misstep {

/// A cursor over text that knows its line: what every recursive-descent reader here stands on.
/// Methods that say "token" first skip white space and comments.
class Scanner {
 public:
  /// Which comments count as white space.
  struct Comments {
    std::string_view line;        ///< such as "//"
    std::string_view other_line;  ///< such as "#"
    std::string_view open;        ///< such as "/*"
    std::string_view close;
  };
  /// The deepest nesting that any reader follows.
  static constexpr int kMaxDepth = 200;

  /// Counts one level of nesting for as long as it lives.
  class Nested {
   public:
    explicit Nested(Scanner& scanner);
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --scanner_.depth_; }

   private:
    Scanner& scanner_;
  };

  /// `start` is where `text` begins. The text must outlive the scanner.
  Scanner(std::string_view text, Location start, Comments comments = {});

  /// Skips white space and comments.
  void skip();
  /// Whether no token is left.
  bool done();
  /// The first character of the next token, or 0 at the end.
  char peek();
  /// Whether the next token starts with `symbol`.
  bool sees(std::string_view symbol);
  /// Takes `symbol` if the next token starts with it.
  bool eat(std::string_view symbol);
  /// Takes the next token if it is the whole word `keyword`.
  bool eat_word(std::string_view keyword);
  /// Takes `symbol`, or fails.
  void expect(std::string_view symbol);
  /// Takes the longest token of `is_word` characters and those in `also`. It may be empty.
  std::string_view word(std::string_view also = {});
  /// Takes a token in double quotes, in which a backslash guards the next character, and returns what is
  /// between them as written.
  std::string_view quoted();

  /// Takes `count` characters, whatever they are.
  std::string_view take(std::size_t count);
  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }
  [[nodiscard]] std::size_t offset() const { return at_; }
  [[nodiscard]] std::size_t line() const { return where_.line; }
  [[nodiscard]] const Location& where() const { return where_; }

  [[noreturn]] void fail(std::string_view cause) const;
  /// Fails with "expected `what`, found ...".
  [[noreturn]] void fail_expected(std::string_view what);

 private:
  std::string_view text_;
  std::size_t at_ = 0;
  Location where_;
  Comments comments_;
  int depth_ = 0;
};

}  // namespace misstep
