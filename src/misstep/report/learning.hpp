#pragma once

#include <string>
#include <string_view>

#include "misstep/check/check.hpp"

namespace misstep {

/// How the file of a learned model starts.
inline constexpr std::string_view kProvedModel = "// Learned by misstep. Exact, if the system has at most ";
inline constexpr std::string_view kUnprovedModel = "// Learned by misstep. Unproved";

/// `file` is where the model was written, or empty.
[[nodiscard]] std::string learning_text(const Learning& learning, const std::string& file);
/// With `with_dot`, the model is in the field `dot`.
[[nodiscard]] std::string learning_json(const Learning& learning, bool with_dot = false,
                                        const std::string& file = {});
/// The model, after a comment that says how far it is proved.
[[nodiscard]] std::string learning_dot(const Learning& learning);

[[nodiscard]] std::string check_text(const CheckResult& result);
[[nodiscard]] std::string check_json(const CheckResult& result, const std::string& file = {});

}  // namespace misstep
