#pragma once

#include <csv.h>

#include <string>
#include <string_view>
#include <vector>

namespace misstep {

/// Cuts lines into rows of cells, as RFC 4180 has it. Cells lose the white space around them.
class CsvRows {
 public:
  /// Later cells of a row are dropped.
  static constexpr std::size_t kMaxColumns = 1 << 16;

  explicit CsvRows(char separator);
  CsvRows(const CsvRows&) = delete;
  CsvRows& operator=(const CsvRows&) = delete;
  ~CsvRows();

  /// Takes the next line, and says whether that ends a row with something in it.
  bool feed(std::string_view line, std::size_t number);
  /// Whether the last line ended inside quotes.
  [[nodiscard]] bool unfinished() const { return !ended_; }

  /// The bytes of the row so far.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// The line on which the row begins.
  [[nodiscard]] std::size_t line() const { return line_; }
  /// Empty past the end of a short row.
  [[nodiscard]] std::string_view operator[](std::size_t column) const;
  [[nodiscard]] std::vector<std::string> cells() const;

 private:
  csv_parser parser_{};
  std::string text_;
  std::vector<std::size_t> ends_;
  std::size_t line_ = 0;
  std::size_t bytes_ = 0;
  bool ended_ = true;
};

}  // namespace misstep
