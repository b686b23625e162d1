#pragma once

#include <string>
#include <string_view>

#include "misstep/base/scanner.hpp"

namespace misstep::smv {

/// Whether `word` opens a section, such as VAR or SPEC.
[[nodiscard]] bool is_section(std::string_view word);

/// The tokens of an SMV file. A name such as `a.b [3]` is one token, without its blanks.
class Tokens {
 public:
  Tokens(std::string_view text, const std::string& file);

  /// The next token; empty at the end.
  [[nodiscard]] const std::string& peek() const { return token_; }
  /// Whether the next token is a name, and no keyword.
  [[nodiscard]] bool sees_name() const { return is_name_; }
  /// Whether white space stands before the next token.
  [[nodiscard]] bool is_spaced() const { return is_spaced_; }
  [[nodiscard]] std::size_t line() const { return where_.line; }

  std::string take();
  std::string take_name();
  bool eat(std::string_view token);
  void expect(std::string_view token);

  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void fail_expected(std::string_view what) const;

 private:
  void advance();
  std::string_view word();
  void join_selectors();

  std::string_view text_;
  Scanner scanner_;
  Location where_;
  std::string token_;
  bool is_name_ = false;
  bool is_spaced_ = false;
};

}  // namespace misstep::smv
