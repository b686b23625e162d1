#include "misstep/box/adapter/pattern.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include "misstep/base/text.hpp"

namespace misstep::adapter {

Pattern::Pattern(const std::string& text, const Location& where) {
  RE2::Options options(RE2::Latin1);
  options.set_log_errors(false);
  compiled_ = std::make_shared<const RE2>(text, options);
  if (!compiled_->ok()) {
    throw InputError(where,
                     fmt::format("{} is not a pattern: {}", excerpt(text), printable(compiled_->error())));
  }
}

std::optional<std::size_t> Pattern::end_of_match(std::string_view bytes) const {
  re2::StringPiece match;
  if (!compiled_->Match(bytes, 0, bytes.size(), RE2::UNANCHORED, &match, 1)) return std::nullopt;
  return match.data() + match.size() - bytes.data();
}

std::optional<Bindings> Pattern::groups(std::string_view bytes, const Secrets& secrets) const {
  const int count = compiled_->NumberOfCapturingGroups() + 1;
  std::vector<re2::StringPiece> found(count);
  if (!compiled_->Match(bytes, 0, bytes.size(), RE2::UNANCHORED, found.data(), count)) return std::nullopt;
  Bindings values;
  for (int i = 0; i < count; ++i) {
    const std::size_t begin = found[i].empty() ? 0 : found[i].data() - bytes.data();
    values[std::to_string(i)] = secrets.masked(bytes, begin, begin + found[i].size());
  }
  for (const auto& [name, i] : compiled_->NamedCapturingGroups()) values[name] = values[std::to_string(i)];
  return values;
}

std::vector<std::string> Pattern::group_names() const {
  std::vector<std::string> names;
  for (int i = 0; i <= compiled_->NumberOfCapturingGroups(); ++i) names.push_back(std::to_string(i));
  for (const auto& [name, i] : compiled_->NamedCapturingGroups()) names.push_back(name);
  return names;
}

const std::string& Pattern::text() const { return compiled_->pattern(); }

}  // namespace misstep::adapter
