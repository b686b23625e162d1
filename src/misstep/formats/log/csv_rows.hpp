#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "misstep/formats/log/text_index.hpp"

namespace misstep {

/// Cuts lines into rows of cells, as RFC 4180 has it. Cells lose the white space around them. They point into
/// the line where they can, since copying them would double the time for a large log.
class CsvRows {
 public:
  /// Later cells of a row are dropped.
  static constexpr std::size_t kMaxColumns = 1 << 16;

  /// Without `quotes`, a double quote is a character like any other.
  explicit CsvRows(char separator, bool quotes = true) : separator_(separator), quotes_(quotes) {}

  /// Takes the next line, which must stay until the cells are read. Says whether that ends a row with
  /// something in it.
  bool feed(std::string_view line, std::size_t number);
  /// Whether the last line ended inside quotes.
  [[nodiscard]] bool unfinished() const { return !ended_; }
  /// Whether text follows a closing quote in its cell, as in `"5" inch`.
  [[nodiscard]] bool irregular() const { return irregular_; }

  [[nodiscard]] char separator() const { return separator_; }
  /// The lines so far of a row that has several.
  [[nodiscard]] std::string_view lines() const { return pending_; }
  /// The line on which the row begins.
  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::size_t size() const { return cells_.size(); }
  /// Empty past the end of a short row.
  [[nodiscard]] std::string_view operator[](std::size_t column) const {
    return column < cells_.size() ? quick_trim(cells_[column]) : std::string_view{};
  }
  [[nodiscard]] std::vector<std::string> cells() const;

 private:
  bool cut(std::string_view text, bool in_quotes);
  std::string_view unquoted(std::string_view inside, std::size_t longest);

  char separator_;
  bool quotes_;
  std::vector<std::string_view> cells_;
  std::string pending_;
  std::string undoubled_;  // the cells that had doubled quotes
  std::size_t line_ = 0;
  bool ended_ = true;
  bool irregular_ = false;
};

}  // namespace misstep
