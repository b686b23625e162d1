#include "misstep/box/adapter/secrets.hpp"

#include <algorithm>
#include <vector>

#include "misstep/base/text.hpp"
#include "misstep/box/adapter/reply.hpp"
#include "misstep/box/adapter/template.hpp"

namespace misstep::adapter {

void Secrets::add(std::string_view value, const std::string& label) {
  std::vector<std::string_view> parts = split(value, '\n');
  parts.push_back(value);
  for (const std::string_view part : parts) {
    if (trim(part).size() < kShortest) continue;
    for (const std::string& form : encodings(std::string(trim(part)))) {
      const std::size_t size = std::min(form.size(), kPiece);
      for (std::size_t at = 0; at + size <= form.size(); ++at)
        pieces_[form.substr(at, kShortest)].emplace(form.substr(at, size), label);
    }
  }
}

std::string Secrets::masked(std::string_view text, std::size_t begin, std::size_t end) const {
  end = std::min(end, text.size());
  begin = std::min(begin, end);
  if (pieces_.empty()) return std::string(text.substr(begin, end - begin));
  std::string safe;
  const std::string* label = nullptr;  // of the secret that reaches to `hidden`, until it is shown
  std::size_t hidden = 0;
  for (std::size_t at = begin - std::min(begin, kPiece); at < end; ++at) {
    if (const auto found = pieces_.find(text.substr(at, kShortest)); found != pieces_.end()) {
      const bool is_new = at >= hidden;
      for (const auto& [piece, its_label] : found->second) {
        if (!text.substr(at).starts_with(piece)) continue;
        if (is_new) label = &its_label;
        hidden = std::max(hidden, at + piece.size());
      }
    }
    if (at < begin) continue;
    if (at >= hidden) {
      safe += text[at];
    } else if (label != nullptr) {
      safe += *label;
    }
    label = nullptr;
  }
  return safe;
}

std::string Secrets::quoted(std::string_view text) const {
  return as_name(replace_all(excerpt(masked(text)), "\t", "\\t"));
}

}  // namespace misstep::adapter
