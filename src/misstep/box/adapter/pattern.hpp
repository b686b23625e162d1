#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/box/adapter/secrets.hpp"
#include "misstep/box/adapter/template.hpp"

namespace re2 {
class RE2;
}

namespace misstep::adapter {

/// A regular expression in RE2's syntax, searched for in bytes: `\xff` is one byte.
class Pattern {
 public:
  /// Throws `InputError`.
  Pattern(const std::string& text, const Location& where);

  [[nodiscard]] bool matches(std::string_view bytes) const { return end_of_match(bytes).has_value(); }
  [[nodiscard]] std::optional<std::size_t> end_of_match(std::string_view bytes) const;
  /// What the first match binds `group_names` to. A group that cuts into a secret shows none of it.
  [[nodiscard]] std::optional<Bindings> groups(std::string_view bytes, const Secrets& secrets) const;
  /// "0" for the whole match, then the groups' numbers, then their names.
  [[nodiscard]] std::vector<std::string> group_names() const;
  [[nodiscard]] const std::string& text() const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace misstep::adapter
