#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/statechart/statechart.hpp"

namespace misstep {

/// A token of JavaScript, or of the language of `spec/expression.hpp`. It points into its script.
struct ScriptWord {
  enum class Kind : std::uint8_t {
    kName,
    kProperty,  ///< a name after a dot, or the key of a field
    kNumber,
    kText,  ///< a string or a pattern
    kSymbol,
  };

  Kind kind = Kind::kSymbol;
  std::string_view text;
};

/// Splits any text, without its comments. It finds names, and does not judge syntax.
[[nodiscard]] std::vector<ScriptWord> script_words(std::string_view script);

/// `script` with each `kName` replaced by `change(name)`.
template <class Change>
[[nodiscard]] std::string with_names_changed(std::string_view script, const Change& change) {
  std::string result;
  std::size_t done = 0;
  for (const ScriptWord& word : script_words(script)) {
    if (word.kind != ScriptWord::Kind::kName) continue;
    const auto start = static_cast<std::size_t>(word.text.data() - script.data());
    result.append(script.substr(done, start - done)).append(change(word.text));
    done = start + word.text.size();
  }
  return result.append(script.substr(done));
}

/// `text` as a string in JavaScript.
[[nodiscard]] std::string script_string(std::string_view text);
/// The JavaScript that gives the truth of a guard.
[[nodiscard]] std::string script_of_guard(std::string_view guard);
/// The JavaScript of a `kAssign`, which fails if nothing has declared the variable, or of a `kScript`.
[[nodiscard]] std::string script_of_action(const Statechart::Action& action);

}  // namespace misstep
