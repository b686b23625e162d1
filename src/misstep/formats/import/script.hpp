#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "misstep/statechart/statechart.hpp"

// Guards and actions of other tools, in the part of JavaScript that the language of `spec/expression.hpp`
// shares.

namespace misstep::import {

/// An expression in our language, token by token. Empty stands for no guard.
using Tokens = std::vector<std::string>;

/// Whose rules a script follows. In JavaScript, `/` gives a fraction, so it is refused there.
enum class Language { kJavaScript, kOurs };

/// These throw `InputError`, naming the first construct that has no counterpart: a call, a string, a loop.
[[nodiscard]] Tokens read_expression(std::string_view text, Language language, const Location& where);
/// `n++` and `n += 2` become plain assignments.
[[nodiscard]] Statechart::Actions read_statements(std::string_view text, Language language,
                                                  const Location& where);

[[nodiscard]] bool is_variable(std::string_view token);
[[nodiscard]] std::string spell(const Tokens& tokens);

/// The parts of a guard that `&&` joins at the top, or else the whole of it.
[[nodiscard]] std::vector<std::string> conjuncts(std::string_view guard);
/// Moves the parts of `guard` that ask whether a state is active, as `In('a')` and `not in a` do, to `arrow`.
void take_state_tests(const Statechart& chart, std::string& guard, Statechart::Arrow& arrow);

}  // namespace misstep::import
