#include "misstep/formats/log/csv_rows.hpp"

#include <algorithm>

namespace misstep {

std::string_view CsvRows::unquoted(std::string_view inside, std::size_t longest) {
  if (undoubled_.empty()) undoubled_.reserve(longest);  // so that no cell moves
  const std::size_t first = undoubled_.size();
  for (std::size_t at = 0; at < inside.size(); at += inside[at] == '"' ? 2 : 1) undoubled_ += inside[at];
  return std::string_view(undoubled_).substr(first);
}

/// Sets the cells, and returns false if `text` ends inside quotes.
[[gnu::flatten]] bool CsvRows::cut(std::string_view text, bool in_quotes) {
  constexpr auto kNotFound = std::string_view::npos;
  cells_.clear();
  undoubled_.clear();
  irregular_ = false;
  for (std::size_t at = 0; at <= text.size(); in_quotes = false) {
    while (at < text.size() && text[at] == ' ') ++at;
    std::size_t past = at;
    std::string_view inside;
    if (in_quotes || (quotes_ && at < text.size() && text[at] == '"')) {
      const std::size_t open = in_quotes ? at : at + 1;
      std::size_t close = text.find('"', open);
      const std::size_t first_quote = close;
      while (close < text.size() - 1 && text[close + 1] == '"') close = text.find('"', close + 2);
      if (close == kNotFound) return false;
      inside = text.substr(open, close - open);
      if (close != first_quote) inside = unquoted(inside, text.size());
      past = close + 1;
    }
    const bool ends_here = past < text.size() && text[past] == separator_;
    const std::size_t end = ends_here ? past : std::min(text.find(separator_, past), text.size());
    const bool quoted = past > at && (end == past || trim(text.substr(past, end - past)).empty());
    irregular_ |= past > at && !quoted;
    if (cells_.size() < kMaxColumns) cells_.push_back(quoted ? inside : text.substr(at, end - at));
    at = end + 1;
  }
  return true;
}

bool CsvRows::feed(std::string_view line, std::size_t number) {
  const bool goes_on = !ended_;
  if (!goes_on) {
    line_ = number;
    pending_.clear();
  }
  ended_ = cut(line, goes_on);
  if (goes_on || !ended_) pending_.append(goes_on ? "\n" : "").append(line);
  if (!ended_) return false;
  if (goes_on) cut(pending_, false);
  for (std::size_t column = 0; column < cells_.size(); ++column) {
    if (!(*this)[column].empty()) return true;
  }
  return false;
}

std::vector<std::string> CsvRows::cells() const {
  std::vector<std::string> all;
  all.reserve(cells_.size());
  for (std::size_t column = 0; column < cells_.size(); ++column) all.emplace_back((*this)[column]);
  return all;
}

}  // namespace misstep
