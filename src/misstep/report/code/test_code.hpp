#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/base/budget.hpp"
#include "misstep/cover/cover.hpp"
#include "misstep/machine/machine.hpp"
#include "misstep/suite/suite.hpp"

// Tests as source code, which needs nothing of misstep to run. The user supplies reset and step in another
// file.

namespace misstep {

enum class TestLanguage { kPytest, kGoogleTest, kC };

/// `others`, and then the names of the languages.
[[nodiscard]] std::vector<std::string> with_test_languages(std::vector<std::string> others);
/// The language that `format` names, or if that is empty, the extension of `path`.
[[nodiscard]] std::optional<TestLanguage> test_language(const std::string& format, const std::string& path);

struct TestCodeOptions {
  TestLanguage language = TestLanguage::kPytest;
  /// For the comment on top: what a pass shows, and what it assumes.
  std::vector<std::string> claim;
  /// Takes the next piece of the code.
  std::function<void(std::string_view)> sink;
};

/// The tests of `suite`, which is one of `machine`, without holding them. Throws `InputError` if there is
/// none, or if a name cannot be a string of the language.
void write_test_code(const Machine& machine, const Suite& suite, const TestCodeOptions& options,
                     const Budget& budget = Budget());

/// The tests of `cover`, which is one of `model`. They expect its outputs; or the names of its states, with
/// `observe_states` or if it has no outputs. Also throws if a test meets a choice, where a fixed answer could
/// fail a right system.
void write_test_code(const Hierarchy& model, const Cover& cover, bool observe_states,
                     const TestCodeOptions& options, const Budget& budget = Budget());

}  // namespace misstep
