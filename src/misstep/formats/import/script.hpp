#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/error.hpp"

// Guards and actions of other tools, in the part of JavaScript that the language of `spec/expression.hpp`
// shares.

namespace misstep::import {

/// An expression in our language, token by token. Empty stands for no guard.
using Tokens = std::vector<std::string>;

struct Statement {
  std::string variable;
  Tokens value;
  Location where;
};

using Statements = std::vector<Statement>;

/// Whose rules a script follows. In JavaScript, `/` gives a fraction, so it is refused there.
enum class Language { kJavaScript, kOurs };

/// These throw `InputError`, naming the first construct that has no counterpart: a call, a string, a loop.
[[nodiscard]] Tokens read_expression(std::string_view text, Language language, const Location& where);
/// `n++` and `n += 2` become plain assignments.
[[nodiscard]] Statements read_statements(std::string_view text, Language language, const Location& where);

[[nodiscard]] bool is_variable(std::string_view token);
[[nodiscard]] std::string spell(const Tokens& tokens);
[[nodiscard]] Tokens negated(const Tokens& guard);
[[nodiscard]] Tokens conjunction(const std::vector<Tokens>& guards);
/// What must hold before `update` for `guard` to hold after it. Throws `InputError` if that grows very long.
[[nodiscard]] Tokens before(const Statements& update, Tokens guard);

}  // namespace misstep::import
